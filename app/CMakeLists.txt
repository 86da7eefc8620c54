add_subfolders()

# All that a user needs, and no tests.
add_custom_target(programs)
foreach(program IN ITEMS recordscope recordscope-window recordscope-worker recordscope-player)
  if(TARGET ${program})
    add_dependencies(programs ${program})
  endif()
endforeach()
add_dependencies(programs sample)
