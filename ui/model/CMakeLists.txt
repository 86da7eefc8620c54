folder_library(ui_model PUBLIC ui_widgets PRIVATE core_preflight)
