#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace approxgap {

// Throws BadInput if the file is unreadable or longer than `max_bytes`. Pipes work too.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// Has `write` fill a temporary file, syncs it, and renames it to `path`: a reader finds the old
// content or the new, never a part. Temporary names start with kTemporaryPrefix.
void publish(const std::filesystem::path& path,
             const std::function<void(const std::filesystem::path&)>& write);
void publish_stream(const std::filesystem::path& path,
                    const std::function<void(std::ostream&)>& write);
void publish_text(const std::filesystem::path& path, std::string_view text);

constexpr std::string_view kTemporaryPrefix = ".unfinished-";

// Removes those that a killed process left: any that nobody has written to for an hour.
void remove_stale_temporaries(const std::filesystem::path& folder);

// The published files with this extension, in order of name. None if there is no such folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            std::string_view extension);

// Throws BadInput unless `path` can name a new file, so that no work is wasted on it.
void check_output_path(const std::filesystem::path& path);

}  // namespace approxgap
