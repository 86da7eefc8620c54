cmake_minimum_required(VERSION 3.25)
project(recordscope VERSION 0.1.0 DESCRIPTION "An inspector for TFRecord files" LANGUAGES CXX)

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
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Parsing library headers is most of the work, so a target's files are compiled in batches.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target's files in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 18 CACHE STRING "The most files in a batch")

# g++ 12 reports -Wrestrict inside std::string for correct code (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${RECORDSCOPE_WERROR}>:-Werror>)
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

# Sets `variable` to the sources and headers in the given folders.
function(folder_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
  file(GLOB files CONFIGURE_DEPENDS ${sources} ${headers})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Makes a library of the current folder; the arguments are target_link_libraries'.
function(folder_library name)
  folder_sources(files ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(${name} STATIC ${files})
  target_link_libraries(${name} ${ARGN})
endfunction()

# Adds each subfolder that has a CMakeLists.txt.
function(add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Protobuf REQUIRED)
find_package(mimalloc REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(snappy REQUIRED IMPORTED_TARGET snappy)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
if(RECORDSCOPE_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS Widgets Svg PrintSupport Test)
  find_package(QCustomPlotQt6 REQUIRED)
endif()
if(RECORDSCOPE_TESTS)
  enable_testing()
endif()

add_subfolders()
