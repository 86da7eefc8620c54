folder_library(ui_export PUBLIC ui_widgets core_export)
