folder_library(core_python PUBLIC core_base)
