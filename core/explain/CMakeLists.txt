folder_library(core_explain PUBLIC core_preflight PRIVATE PkgConfig::re2)
