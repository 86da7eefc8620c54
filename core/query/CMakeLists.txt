folder_library(core_query PUBLIC core_dataset core_media PRIVATE PkgConfig::re2)
