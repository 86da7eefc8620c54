find_package(Qt6 REQUIRED COMPONENTS Multimedia)
add_executable(recordscope-player main.cpp)
set_target_properties(recordscope-player PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_HELPER_DIR})
target_link_libraries(recordscope-player PRIVATE Qt6::Multimedia)
