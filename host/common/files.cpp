#include "host/common/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <vector>

#include "host/common/bad_input.hpp"

namespace approxgap {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail_to_write(const fs::path& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void sync_to_disk(const fs::path& file, const fs::path& name) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(name, errno);
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) fail_to_write(name, error);
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  const auto check = [&](std::size_t bytes) {
    if (bytes > max_bytes)
      throw BadInput(fmt::format("{} is over the limit of {} MiB", path.string(), max_bytes >> 20));
    return bytes;
  };
  if (file && fs::is_regular_file(path)) text.reserve(check(fs::file_size(path)));
  std::vector<char> block(1 << 16);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    check(text.append(block.data(), file.gcount()).size());
  }
  if (!file.eof()) {
    throw BadInput(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return text;
}

void publish(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  std::random_device entropy;  // a process id is not unique across a cluster's nodes
  const fs::path temporary =
      path.parent_path() / fmt::format("{}{:08x}{:08x}", kTemporaryPrefix, entropy(), entropy());
  try {
    write(temporary);
    sync_to_disk(temporary, path);
    fs::rename(temporary, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

void publish_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& destination) {
    std::ofstream file(destination, std::ios::binary);
    if (file) write(file);
    file.close();
    if (!file) fail_to_write(path, errno);
  };
  // A rename would replace a pipe, a device or a link instead of writing to it.
  if (fs::is_other(path)) {
    write_to(path);
  } else {
    publish(fs::weakly_canonical(path), write_to);
  }
}

void publish_text(const fs::path& path, std::string_view text) {
  publish_stream(path, [&](std::ostream& out) { out << text; });
}

void remove_stale_temporaries(const fs::path& folder) {
  const auto cutoff = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    if (entry.path().filename().string().starts_with(kTemporaryPrefix) &&
        entry.last_write_time(gone) < cutoff && !gone)
      fs::remove(entry, gone);
  }
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> paths;
  if (!fs::is_directory(folder)) return paths;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    // macOS leaves a hidden twin of each file on shared drives.
    if (path.extension() == extension && !path.filename().string().starts_with('.'))
      paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

void check_output_path(const fs::path& path) {
  if (fs::is_directory(path)) throw BadInput(fmt::format("{} is a folder", path.string()));
  if (path.has_parent_path() && !fs::is_directory(path.parent_path())) {
    throw BadInput(fmt::format("cannot write {}: there is no folder {}", path.string(),
                               path.parent_path().string()));
  }
}

}  // namespace approxgap
