folder_library(ui_parsing PUBLIC ui_widgets PRIVATE core_explain)
