folder_library(ui_compare PUBLIC ui_widgets core_compare)
