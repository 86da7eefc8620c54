folder_library(core_graph PUBLIC core_spec PRIVATE core_proto)
