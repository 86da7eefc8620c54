folder_library(ui_gallery PUBLIC ui_widgets)
