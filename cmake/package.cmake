# The archive adds the checks, and every library but the system's and CUDA's. Those stay out of
# `cmake --install`: in /usr/local/lib they would hide the system's own from every other program.
set(archive_only COMPONENT archive EXCLUDE_FROM_ALL)
install(TARGETS approxgap_tests bench_training bench_convergence bench_measuring bench_solver
  RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin ${archive_only})
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib ${archive_only}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so"
                      "^lib(approxgap|cublas|cuda|cusolver|cusparse|nvJitLink|nvrtc)")
install(PROGRAMS tests/check-gpu DESTINATION bin ${archive_only})
install(DIRECTORY tests/fixtures DESTINATION share/approxgap/tests ${archive_only})
install(DIRECTORY benchmarks/peers DESTINATION share/approxgap/benchmarks ${archive_only} PATTERN __pycache__ EXCLUDE)
foreach(package libgtest-dev librandom123-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/approxgap/licences RENAME ${package}
    ${archive_only} OPTIONAL)
endforeach()
install(SCRIPT cmake/install_notices.cmake ${archive_only})

set(CPACK_GENERATOR TGZ)
find_program(APPROXGAP_SHLIBDEPS dpkg-shlibdeps)
if(APPROXGAP_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME approxgap-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package_kinds.cmake)
set(CPACK_APPROXGAP_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The approxgap project")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Trains populations of small MLPs on a CPU, or on a GPU if CUDA is installed.")
include(CPack)
