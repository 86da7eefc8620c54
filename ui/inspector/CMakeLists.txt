folder_library(ui_inspector PUBLIC ui_widgets)
