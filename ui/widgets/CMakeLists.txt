folder_library(ui_widgets PUBLIC Qt6::Widgets ui_document PRIVATE core_export Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(ui_widgets PRIVATE QCUSTOMPLOT_USE_LIBRARY)
# QCustomPlot's header is slow to compile, so the one file that includes it stays out of the batches.
set_source_files_properties(chart.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
