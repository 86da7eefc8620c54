if(NOT RECORDSCOPE_TESTS)
  return()
endif()
find_package(GTest REQUIRED)
include(GoogleTest)
# Test code is not worth optimising: compiling it would take longer than running it.
add_compile_options(-O0)

# Makes one test program of the current folder; the arguments are the libraries that it needs.
function(folder_tests name)
  set(properties TIMEOUT 180)
  if(window_support IN_LIST ARGN)
    # A display has one focus and one clipboard.
    list(APPEND properties RESOURCE_LOCK display)
  endif()
  folder_sources(files ${CMAKE_CURRENT_SOURCE_DIR})
  add_executable(${name} ${files})
  # Beside the private programs, so that it finds them and the sample as they do.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_HELPER_DIR})
  target_link_libraries(${name} PRIVATE test_support ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
endfunction()

add_subfolders()
