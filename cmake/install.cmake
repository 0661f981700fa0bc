# What `cmake --install` gives: the programs, the library and the docs.
set(programs approxgap)
if(TARGET approxgap-bench)
  list(APPEND programs approxgap-bench)
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME product)
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(TARGETS approxgap_library EXPORT approxgap LIBRARY DESTINATION lib FILE_SET HEADERS DESTINATION include)
if(APPROXGAP_HAS_CUDA)
  install(TARGETS approxgap_cuda RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION lib)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(approxgap-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT approxgap NAMESPACE approxgap:: FILE approxgap-config.cmake DESTINATION lib/cmake/approxgap)
install(FILES ${PROJECT_BINARY_DIR}/approxgap-config-version.cmake DESTINATION lib/cmake/approxgap)

install(DIRECTORY data docs examples DESTINATION share/approxgap)
install(FILES README.md CHANGELOG.md DESTINATION share/approxgap)

# The notices of what is compiled in, as Debian records them.
foreach(package libboost1.74-dev libcli11-dev libeigen3-dev libhwy-dev libjs-vega nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/approxgap/licences RENAME ${package} OPTIONAL)
endforeach()
