folder_library(ui_filter PUBLIC ui_widgets)
