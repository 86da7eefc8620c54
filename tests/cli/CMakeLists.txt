folder_tests(cli_tests nlohmann_json::nlohmann_json core_media)
add_dependencies(cli_tests recordscope)
