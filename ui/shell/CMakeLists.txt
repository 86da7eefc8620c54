folder_library(ui_shell PUBLIC ui_widgets PRIVATE ui_filter ui_records ui_gallery ui_profile ui_findings ui_files ui_model ui_inspector ui_presentation
               ui_parsing ui_compare ui_export)
