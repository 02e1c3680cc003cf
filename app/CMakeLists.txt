find_package(CLI11 REQUIRED)

reeve_sources(sources cli reference)
add_executable(reeve ${sources})
reeve_target(reeve core)
reeve_unity(reeve)
reeve_program(reeve)
target_compile_definitions(reeve PRIVATE REEVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(reeve PRIVATE reeve_core CLI11::CLI11)

if(REEVE_EDITOR)
  add_executable(reeve-editor WIN32 editor/main.cpp)
  reeve_target(reeve-editor core)
  reeve_program(reeve-editor)
  target_compile_definitions(reeve-editor PRIVATE REEVE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(reeve-editor PRIVATE reeve_editor)
  # A static Qt has only the plugins that are linked in. This one makes screenshots without a window.
  qt_import_plugins(reeve-editor INCLUDE Qt6::QOffscreenIntegrationPlugin)
endif()
