folder_library(ui_records PUBLIC ui_widgets)
