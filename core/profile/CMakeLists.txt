folder_library(core_profile PUBLIC core_query)
