add_executable(recordscope-pieces main.cpp)
set_target_properties(recordscope-pieces PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_HELPER_DIR})
target_link_libraries(recordscope-pieces PRIVATE PkgConfig::sentencepiece)
