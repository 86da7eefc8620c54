folder_library(core_diagnose PUBLIC core_spec PRIVATE core_proto)
folder_sources(rules ${CMAKE_CURRENT_SOURCE_DIR}/rules)
target_sources(core_diagnose PRIVATE ${rules})
set_target_properties(core_diagnose PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
