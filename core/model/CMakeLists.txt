folder_library(core_model PUBLIC core_graph PRIVATE core_proto)
