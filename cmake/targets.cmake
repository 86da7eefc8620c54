# How folders become libraries.

# Sets `variable` to the sources and headers in the given folders.
function(folder_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
  file(GLOB files CONFIGURE_DEPENDS ${sources} ${headers})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# A precompiled header fits only code that has the same options, so a compile profile has both.
function(compile_profile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;HEADERS;LIBRARIES")
  add_library(${name} OBJECT ${PROJECT_SOURCE_DIR}/cmake/profile.cpp)
  set_target_properties(${name} PROPERTIES AUTOMOC OFF EXCLUDE_FROM_ALL ON UNITY_BUILD OFF PROFILE_LIBRARIES "${arg_LIBRARIES}")
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
endfunction()

function(use_profile target profile)
  get_target_property(options ${profile} COMPILE_OPTIONS)
  get_target_property(libraries ${profile} PROFILE_LIBRARIES)
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
  target_link_libraries(${target} PUBLIC ${libraries})
  target_precompile_headers(${target} REUSE_FROM ${profile})
endfunction()

# Makes a library of `folder`, named by its path: core/model/graph is core_model_graph. The other arguments are what it
# links.
function(folder_library folder profile)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  string(REPLACE / _ name ${name})
  folder_sources(files ${folder})
  add_library(${name} STATIC ${files})
  use_profile(${name} ${profile})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
