folder_library(core_model PUBLIC core_base PRIVATE core_proto)
