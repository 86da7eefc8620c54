folder_library(core_records PUBLIC core_io PkgConfig::isal PRIVATE core_example)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # For the CRC-32C instruction, inline. Public, because the code that uses it is in a header.
  target_compile_options(core_records PUBLIC -msse4.2)
endif()
