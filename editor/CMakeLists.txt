find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Svg PrintSupport GLOBAL)
find_package(QCustomPlotQt6 REQUIRED GLOBAL)

reeve_sources(sources .)
add_library(reeve_editor STATIC ${sources})
reeve_target(reeve_editor editor)
reeve_unity(reeve_editor editor/canvas/map_view.h editor/document/document.h editor/session/session.h
            editor/shell/workbench.h editor/widgets/theme.h editor/widgets/words.h)
reeve_moc(reeve_editor)
target_link_libraries(reeve_editor PUBLIC reeve_core Qt6::Widgets Qt6::Network Qt6::Svg Qt6::PrintSupport QCustomPlotQt6)

file(GLOB_RECURSE art CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(reeve_editor art PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${art})
