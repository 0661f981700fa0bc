# Fails if an object built for one instruction set defines a symbol outside that set's namespace:
# the linker might give that copy to code that runs on older processors.
execute_process(COMMAND ${NM} --demangle --defined-only --extern-only --print-file-name ${OBJECT}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "${ISA}::kKernels")
  message(FATAL_ERROR "${OBJECT} has no dispatch table")
endif()
string(REGEX REPLACE "[^\n]*cpu::${ISA}::[^\n]*\n" "" shared "${symbols}")
if(NOT shared STREQUAL "")
  message(FATAL_ERROR "Compiled for ${ISA}, but shared with other code:\n${shared}")
endif()
