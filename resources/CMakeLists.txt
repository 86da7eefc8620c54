file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sample/*.tfrecord sample/*.txt sample/*.pb sample/*.index sample/*.data-* desktop/*.svg python/*.py)
set(copies)
foreach(file IN LISTS files)
  add_custom_command(OUTPUT ${RECORDSCOPE_DATA_DIR}/${file} DEPENDS ${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${RECORDSCOPE_DATA_DIR}/${file})
  list(APPEND copies ${RECORDSCOPE_DATA_DIR}/${file})
endforeach()
add_custom_target(sample ALL DEPENDS ${copies})

# The window shows the manual from where it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/recordscope)
foreach(name IN ITEMS docs README.md CHANGELOG.md)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/share/doc/recordscope/${name} SYMBOLIC)
endforeach()
