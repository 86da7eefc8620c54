# TensorFlow may bring a newer libstdc++ than the system's, and the first one loaded wins. So the worker carries its
# own, links no C++ library, and exports no symbols.
folder_sources(files ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(recordscope-worker ${files})
set_target_properties(recordscope-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RECORDSCOPE_HELPER_DIR})
target_link_options(recordscope-worker PRIVATE -static-libstdc++ -static-libgcc)
target_link_libraries(recordscope-worker PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# TensorFlow allocates for every op that it runs. mimalloc takes over malloc by being linked, and needs only libc.
target_link_libraries(recordscope-worker PRIVATE -Wl,--push-state,--no-as-needed mimalloc -Wl,--pop-state)
