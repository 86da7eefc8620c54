cmake_minimum_required(VERSION 3.25)
project(recordscope VERSION 0.2.0 DESCRIPTION "An inspector for TFRecord files" LANGUAGES CXX)

option(RECORDSCOPE_TESTS "Build the tests and benchmarks" ON)
option(RECORDSCOPE_WINDOW "Build the window; without it only the command line is built" ON)
option(RECORDSCOPE_WERROR "Treat warnings as errors" OFF)
option(RECORDSCOPE_FUZZER "Build the libFuzzer program; needs clang" OFF)
set(RECORDSCOPE_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Best for a cold build. The `dev` preset turns it off, so that an edit compiles one file.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder's files as one")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# g++ 12 reports -Wrestrict inside std::string for correct code (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${RECORDSCOPE_WERROR}>:-Werror>)
# Qt wants position-independent code, which by default forbids inlining any function that is not declared inline.
add_compile_options(-fPIC -fno-semantic-interposition -pthread)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # For the CRC-32C instruction.
  add_compile_options(-msse4.2)
endif()
add_link_options(-Wl,--as-needed)
include_directories(${PROJECT_SOURCE_DIR})
if(RECORDSCOPE_SANITIZERS)
  # Not the worker: it loads TensorFlow, with a C++ library of its own.
  set(sanitized $<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,recordscope-worker>>)
  add_compile_options($<${sanitized}:-fsanitize=${RECORDSCOPE_SANITIZERS}> -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options($<${sanitized}:-fsanitize=${RECORDSCOPE_SANITIZERS}>)
endif()

# The build tree is laid out like an installed one, so programs find each other by relative paths.
set(RECORDSCOPE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(RECORDSCOPE_HELPER_DIR ${PROJECT_BINARY_DIR}/libexec/recordscope)
set(RECORDSCOPE_DATA_DIR ${PROJECT_BINARY_DIR}/share/recordscope)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Protobuf REQUIRED)
find_package(mimalloc REQUIRED)
find_package(spdlog REQUIRED)
find_package(GIF 5 REQUIRED)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET libjpeg libpng libwebp libwebpdemux libtiff-4 stb)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile>=1.1)
pkg_check_modules(sentencepiece REQUIRED IMPORTED_TARGET sentencepiece)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(snappy REQUIRED IMPORTED_TARGET snappy)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Only their headers: they are loaded when an address is first used, so that a local run starts without them.
pkg_check_modules(loaded REQUIRED libcurl>=7.87 libcrypto>=3)
# The archive if there is one, for the same reason.
find_library(pugixml_archive NAMES libpugixml.a pugixml REQUIRED)
if(RECORDSCOPE_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS Widgets Svg PrintSupport Test)
  find_package(QCustomPlotQt6 REQUIRED)
endif()
if(RECORDSCOPE_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()

include(cmake/targets.cmake)
include(cmake/profiles.cmake)

add_subdirectory(core)
if(RECORDSCOPE_WINDOW)
  add_subdirectory(ui)
endif()
add_subdirectory(resources)
add_subdirectory(app)
add_subdirectory(packaging)
if(RECORDSCOPE_TESTS)
  add_subdirectory(tests)
endif()
