# A relocatable archive, with every library but the system's and CUDA's.
set(programs approxgap approxgap_tests bench_training bench_convergence bench_measuring bench_solver)
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
if(APPROXGAP_HAS_CUDA)
  install(TARGETS approxgap_cuda RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION lib)
endif()
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so" "^lib(cublas|cuda|cusolver|cusparse|nvJitLink|nvrtc)")

install(PROGRAMS tests/check-gpu DESTINATION bin)
install(DIRECTORY data docs DESTINATION share/approxgap)
install(DIRECTORY tests/fixtures DESTINATION share/approxgap/tests)
install(DIRECTORY benchmarks/peers DESTINATION share/approxgap/benchmarks PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION share/approxgap)

# The notices of what is compiled in, and then of what is bundled, as Debian records them.
foreach(package libboost1.74-dev libcli11-dev libeigen3-dev libgtest-dev libhwy-dev libjs-vega librandom123-dev
                nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/approxgap/licences RENAME ${package} OPTIONAL)
endforeach()
install(SCRIPT cmake/install_notices.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME approxgap-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
