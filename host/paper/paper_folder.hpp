// What `paper` writes: a results folder for each study, and beside those the page and its parts.
#pragma once

#include <filesystem>

#include "host/paper/chapter.hpp"

namespace approxgap::paper {

class PaperFolder {
 public:
  // Throws BadInput if we would overwrite someone else's files there.
  explicit PaperFolder(std::filesystem::path path);

  void begin() const;
  void write(std::span<const Chapter> chapters, bool quick) const;

 private:
  std::filesystem::path path_;
};

}  // namespace approxgap::paper
