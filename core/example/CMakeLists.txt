folder_library(core_example PUBLIC core_base)
