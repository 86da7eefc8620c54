folder_library(ui_document PUBLIC Qt6::Gui core_diagnose core_media core_evaluate core_query)
