#pragma once

namespace approxgap {

struct BuildInfo {
  const char* version;
  const char* commit;  // with "-dirty" for uncommitted changes
  const char* id;      // a hash of the commit, the sources and the compilers
  const char* compiler;
  const char* commit_time;  // in seconds since 1970
};

// Defined in a source file that the build writes.
extern const BuildInfo kBuild;

}  // namespace approxgap
