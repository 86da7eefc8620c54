add_library(fuzz_targets STATIC targets.cpp)
use_profile(fuzz_targets test_code)
target_link_libraries(fuzz_targets PUBLIC tests_support core_tasks)

# Compiled in every build, so that it is checked and cannot rot.
add_library(fuzz_engine OBJECT engine/main.cpp)
use_profile(fuzz_engine test_code)
if(RECORDSCOPE_FUZZER)
  add_executable(fuzzer $<TARGET_OBJECTS:fuzz_engine>)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_HELPER_DIR})
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzer sample)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
endif()
