folder_tests(reader_tests core_diagnose nlohmann_json::nlohmann_json protobuf::libprotobuf)
add_dependencies(reader_tests recordscope)
