find_package(CLI11 REQUIRED)
folder_sources(files ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(recordscope ${files})
set_target_properties(recordscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_BIN_DIR})
# CLI11 is slow to compile, so the one file that includes it stays out of the batches.
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(recordscope PRIVATE RECORDSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(recordscope PRIVATE
  CLI11::CLI11
  core_evaluate
  core_explain
  core_compare
  core_export
)
