pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
folder_library(core_query PUBLIC core_dataset core_media PRIVATE PkgConfig::re2)
