folder_library(core_predict PUBLIC core_feed core_dataset PRIVATE core_proto)
