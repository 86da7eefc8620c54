folder_library(ui_findings PUBLIC ui_widgets)
