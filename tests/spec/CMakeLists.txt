folder_tests(spec_tests core_explain core_compare core_export core_predict nlohmann_json::nlohmann_json PkgConfig::re2)
add_dependencies(spec_tests recordscope recordscope-worker)
