folder_library(ui_files PUBLIC ui_widgets)
