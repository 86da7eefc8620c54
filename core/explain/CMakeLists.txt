folder_library(core_explain PUBLIC core_diagnose PRIVATE PkgConfig::re2)
