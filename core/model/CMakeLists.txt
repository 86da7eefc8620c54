folder_library(core_model PUBLIC core_dataset PRIVATE core_proto)
