folder_library(ui_model PUBLIC ui_widgets)
