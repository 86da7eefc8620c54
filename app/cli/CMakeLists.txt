find_package(CLI11 REQUIRED)
folder_sources(files ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(recordscope ${files})
use_profile(recordscope cold_code)
set_target_properties(recordscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_BIN_DIR})
# CLI11 is slow to compile and parses one command line, so its one file is built alone and is not optimised.
set_source_files_properties(command.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Og)
target_compile_definitions(recordscope PRIVATE RECORDSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(recordscope PRIVATE CLI11::CLI11 core_tasks)
