find_package(CLI11 REQUIRED)

reeve_sources(sources cli)
add_executable(reeve ${sources})
reeve_target(reeve core)
target_compile_definitions(reeve PRIVATE REEVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(reeve PRIVATE reeve_core CLI11::CLI11)

if(REEVE_EDITOR)
  add_executable(reeve-editor editor/main.cpp)
  reeve_target(reeve-editor core)
  target_compile_definitions(reeve-editor PRIVATE REEVE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(reeve-editor PRIVATE reeve_editor)
endif()
