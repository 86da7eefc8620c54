if(NOT RECORDSCOPE_WINDOW)
  return()
endif()
set(CMAKE_AUTOMOC ON)
# Widget code is seldom hot, and compiles in two thirds of the time at this level.
add_compile_options($<$<CONFIG:Release>:-O1>)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
add_subfolders()
