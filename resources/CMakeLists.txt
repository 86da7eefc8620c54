file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sample/*.tfrecord sample/model/* desktop/*.svg python/*.py)
set(copies)
foreach(file IN LISTS files)
  add_custom_command(OUTPUT ${RECORDSCOPE_DATA_DIR}/${file} DEPENDS ${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${RECORDSCOPE_DATA_DIR}/${file})
  list(APPEND copies ${RECORDSCOPE_DATA_DIR}/${file})
endforeach()
add_custom_target(sample ALL DEPENDS ${copies})
