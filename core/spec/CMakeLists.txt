folder_library(core_spec PUBLIC core_profile PRIVATE core_python core_proto PkgConfig::re2 PkgConfig::zlib nlohmann_json::nlohmann_json)
