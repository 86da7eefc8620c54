# What `cmake --install` and packaging/deb lay out. The folders are fixed, since the programs find each other by them.
foreach(script IN ITEMS install-tensorflow installing.sh)
  configure_file(${script} ${RECORDSCOPE_HELPER_DIR}/${script} COPYONLY)
endforeach()
add_custom_command(OUTPUT recordscope.1.gz DEPENDS recordscope manual-page
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual-page $<TARGET_FILE:recordscope> recordscope.1.gz)
add_custom_target(manual_page ALL DEPENDS recordscope.1.gz)
add_dependencies(programs manual_page)

set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
install(TARGETS recordscope DESTINATION bin)
install(TARGETS recordscope-worker recordscope-pieces DESTINATION libexec/recordscope)
install(PROGRAMS install-tensorflow DESTINATION libexec/recordscope)
install(FILES installing.sh DESTINATION libexec/recordscope)
install(DIRECTORY ${RECORDSCOPE_DATA_DIR}/ DESTINATION share/recordscope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/recordscope)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md copyright DESTINATION share/doc/recordscope)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/recordscope.1.gz DESTINATION share/man/man1)
install(FILES ${desktop}/completion.bash DESTINATION share/bash-completion/completions RENAME recordscope)
if(RECORDSCOPE_WINDOW)
  install(TARGETS recordscope-window recordscope-player DESTINATION libexec/recordscope)
  install(FILES ${desktop}/org.recordscope.Recordscope.desktop DESTINATION share/applications)
  install(FILES ${desktop}/org.recordscope.Recordscope.metainfo.xml DESTINATION share/metainfo)
  install(FILES ${desktop}/recordscope.svg DESTINATION share/icons/hicolor/scalable/apps)
  install(FILES ${desktop}/recordscope.xml DESTINATION share/mime/packages)
endif()

set(CPACK_PACKAGE_CONTACT "The recordscope project <recordscope@example.org>" CACHE STRING "The package's maintainer")
# Debian wants a changelog in every package.
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/changelog
     "recordscope (${PROJECT_VERSION}) unstable; urgency=medium\n\n  * Version ${PROJECT_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
execute_process(COMMAND gzip -9 --no-name --force ${CMAKE_CURRENT_BINARY_DIR}/changelog)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION share/doc/recordscope)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inspector for TensorFlow's TFRecord files")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Opens any TFRecord dataset and shows its records and pictures. It finds empty
and mis-shaped features, traces a TensorFlow error to its record and its fix,
and runs a SavedModel on chosen records, in a window or on the command line.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads its platform at run time, and draws no text without a font. libcurl and libcrypto are loaded at run time too.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, libcurl4 (>= 7.87), libssl3, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-venv)
include(CPack)
