# QCustomPlot as a static library, under the name that Debian's package has.
cmake_minimum_required(VERSION 3.25)
project(QCustomPlot LANGUAGES CXX)

find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
add_library(QCustomPlotQt6 STATIC ${SOURCE}/qcustomplot.cpp ${SOURCE}/qcustomplot.h)
set_target_properties(QCustomPlotQt6 PROPERTIES AUTOMOC ON PUBLIC_HEADER ${SOURCE}/qcustomplot.h)
target_link_libraries(QCustomPlotQt6 PUBLIC Qt6::Widgets Qt6::PrintSupport)
install(TARGETS QCustomPlotQt6 EXPORT QCustomPlotQt6Config INCLUDES DESTINATION include)
install(EXPORT QCustomPlotQt6Config DESTINATION lib/cmake/QCustomPlotQt6)
