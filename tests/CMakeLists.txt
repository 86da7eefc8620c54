include(GoogleTest)

folder_library(support test_code core_base PRIVATE PkgConfig::isal PkgConfig::zlib PkgConfig::snappy)
target_compile_definitions(tests_support PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
                                                 PROGRAM="${RECORDSCOPE_BIN_DIR}/recordscope")
# An object of its own, so that a program with another main, as the fuzzer is, can link the rest.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Makes one program of the tests in `folder` and below it. PROPERTIES are CTest's. STANDALONE tests run none of our
# programs.
function(folder_tests folder profile)
  cmake_parse_arguments(PARSE_ARGV 2 arg "STANDALONE" "" "LIBRARIES;PROPERTIES")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(name ${folder}_tests)
  add_executable(${name} ${files})
  use_profile(${name} ${profile})
  # Beside the private programs, so that it finds them and the sample as they do.
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_HELPER_DIR})
  target_link_libraries(${name} PRIVATE tests_support ${arg_LIBRARIES})
  if(NOT arg_STANDALONE)
    add_dependencies(${name} recordscope recordscope-worker recordscope-pieces sample)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 180 ${arg_PROPERTIES})
endfunction()

folder_tests(storage test_code STANDALONE LIBRARIES core_storage_remote)
folder_tests(core test_code LIBRARIES core_tasks protobuf::libprotobuf PkgConfig::re2)
folder_tests(app test_code LIBRARIES core_tasks)
folder_tests(fuzz test_code LIBRARIES fuzz_targets)
add_subdirectory(fuzz)

# The Python package, in a Python that has Beam, pandas and pytest.
foreach(name IN ITEMS commands beam)
  add_test(NAME Python.${name}
           COMMAND sh -c "exec \"\${RECORDSCOPE_TEST_BEAM_PYTHON:-python3}\" -B -m pytest -q --disable-warnings -p no:cacheprovider \"$0\""
                   ${CMAKE_CURRENT_SOURCE_DIR}/app/python/test_${name}.py)
  set_tests_properties(Python.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT RECORDSCOPE_PROGRAM=${RECORDSCOPE_BIN_DIR}/recordscope)
endforeach()

if(RECORDSCOPE_WINDOW)
  folder_library(support/window qt_test_code tests_support ui_shell Qt6::Test)
  # A display has one focus and one clipboard.
  folder_tests(ui qt_test_code LIBRARIES tests_support_window PROPERTIES RESOURCE_LOCK display)
  add_dependencies(ui_tests programs)
  add_subdirectory(benchmarks)
endif()
