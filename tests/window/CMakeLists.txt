if(RECORDSCOPE_WINDOW)
  folder_tests(window_tests window_support)
endif()
