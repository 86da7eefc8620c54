folder_tests(model_tests core_model)
add_dependencies(model_tests recordscope recordscope-worker sample)
