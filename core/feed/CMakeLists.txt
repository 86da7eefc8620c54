folder_library(core_feed PUBLIC core_model PRIVATE core_proto nlohmann_json::nlohmann_json)
