# The script behind add_build_info().
function(git output)
  execute_process(COMMAND git -C ${ROOT} ${ARGN} OUTPUT_VARIABLE text
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${output} "${text}" PARENT_SCOPE)
endfunction()

git(commit rev-parse --verify --quiet --short=12 HEAD)
git(commit_time log -1 --format=%ct)
git(changes status --porcelain -- benchmarks cmake data/studies host include kernels CMakeLists.txt)
if(commit STREQUAL "")
  set(commit unknown)
elseif(NOT changes STREQUAL "")
  string(APPEND commit -dirty)
endif()

string(REGEX REPLACE "[ \"\\]+" " " TOOLCHAIN "${TOOLCHAIN}")
set(ingredients "${commit} ${TOOLCHAIN}")
file(GLOB_RECURSE sources ${ROOT}/kernels/* ${ROOT}/host/* ${ROOT}/cmake/*)
foreach(source IN LISTS sources)
  file(SHA1 ${source} digest)
  string(APPEND ingredients ${digest})
endforeach()
string(SHA1 id "${ingredients}")
string(SUBSTRING ${id} 0 12 id)

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#include \"host/common/build_info.hpp\"
const approxgap::BuildInfo approxgap::kBuild{\"${VERSION}\", \"${commit}\", \"${id}\",
                                             \"${TOOLCHAIN}\", \"${commit_time}\"};
")
