# The script behind embed_files().
set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(IS_PREFIX ROOT ${file} is_ours)
  if(is_ours)
    file(RELATIVE_PATH name ${ROOT} ${file})
  else()
    cmake_path(GET file FILENAME name)
  endif()
  file(READ ${file} text)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" text "${text}")
  string(APPEND entries "{\"${name}\"sv, R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <span>
#include \"kernels/embedded_file.hpp\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
namespace ${NAMESPACE} {
std::span<const EmbeddedFile> ${FUNCTION}() {
using namespace std::string_view_literals;
static constexpr EmbeddedFile kFiles[] = {\n${entries}};
return kFiles;
}
}
")
