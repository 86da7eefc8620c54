folder_library(test_support PUBLIC core_base GTest::gmock GTest::gtest PRIVATE PkgConfig::isal PkgConfig::zlib PkgConfig::snappy)
target_compile_definitions(test_support PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures"
                                                PROGRAM="${RECORDSCOPE_BIN_DIR}/recordscope")
# An object of its own, so that a program with another main, as the fuzzer is, can link the rest.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
