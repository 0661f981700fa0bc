#pragma once

#include <string_view>

namespace approxgap {

// A file that cmake/embed_files.cmake compiled in. Both views end in a null character.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace approxgap
