folder_library(ui_profile PUBLIC ui_widgets)
