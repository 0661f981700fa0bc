file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(approxgap_host STATIC ${sources})
target_link_libraries(approxgap_host
  PUBLIC approxgap_kernels
  PRIVATE Boost::headers Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json TBB::tbb tomlplusplus::tomlplusplus
          PkgConfig::fftw PkgConfig::hdf5 PkgConfig::matio PkgConfig::mozjs PkgConfig::muparser
          PkgConfig::xxhash PkgConfig::zip ${CSV_LIBRARY})
add_build_info(approxgap_host)

# These only arrange results, so they need little optimising.
file(GLOB arranging paper/*.cpp)
set_source_files_properties(${arranging} PROPERTIES COMPILE_OPTIONS -O1)

# Each Vega module comes after those that it needs.
set(vega util time format loader dataflow statistics transforms canvas scale scenegraph
         view-transforms encode expression selection functions event-selector parser runtime view)
list(TRANSFORM vega REPLACE ".+" "${VEGA_DIR}/vega-\\0.min.js")
set(page ${CMAKE_CURRENT_SOURCE_DIR}/report/page)
embed_files(approxgap_host NAMESPACE approxgap FUNCTION page_files
  FILES ${page}/frame.html ${page}/modules.js ${vega} ${page}/charts.js ${page}/report.js ${page}/figures.js)

file(GLOB_RECURSE studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/studies/paper/*.toml)
embed_files(approxgap_host NAMESPACE approxgap::paper FUNCTION study_files FILES ${studies})

add_executable(approxgap cli/main.cpp)
target_link_libraries(approxgap PRIVATE approxgap_host CLI11::CLI11 fmt::fmt)
