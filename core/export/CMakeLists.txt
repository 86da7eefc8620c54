folder_library(core_export PUBLIC core_diagnose PRIVATE PkgConfig::zlib)
