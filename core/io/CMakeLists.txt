folder_library(core_io PUBLIC core_base PRIVATE PkgConfig::isal PkgConfig::snappy PkgConfig::zlib)
