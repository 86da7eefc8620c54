set(CMAKE_AUTOMOC ON)

folder_library(document qt_code core_tasks)
folder_library(widgets qt_code ui_document PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
# QCustomPlot's header is slow to compile, so only one file includes it.
set_source_files_properties(widgets/chart.cpp PROPERTIES COMPILE_DEFINITIONS QCUSTOMPLOT_USE_LIBRARY)
folder_library(controls qt_code ui_widgets)

set(panels compare export files filter findings gallery groups inspector model objects parsing presentation profile records repair review)
foreach(panel IN LISTS panels)
  folder_library(${panel} qt_code ui_controls)
endforeach()
list(TRANSFORM panels PREPEND ui_)
folder_library(shell qt_code ${panels})
