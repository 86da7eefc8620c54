folder_library(core_feed PUBLIC core_model PRIVATE nlohmann_json::nlohmann_json)
