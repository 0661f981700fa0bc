# CPack reads this for each kind of package.
set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_APPROXGAP_BUILD} approxgap product /)
if(CPACK_GENERATOR STREQUAL TGZ)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_APPROXGAP_BUILD} approxgap archive /)
  return()
endif()

# CPack's own search would take in the CUDA module, and a CPU node could not install the package.
set(scratch ${CPACK_APPROXGAP_BUILD}/shlibdeps)
file(WRITE ${scratch}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ../approxgap ../approxgap-bench ../lib/libapproxgap.so
  WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${depends}")
