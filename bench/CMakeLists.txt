reeve_sources(sources .)
add_executable(reeve-bench ${sources})
reeve_target(reeve-bench editor)
target_compile_definitions(reeve-bench PRIVATE REEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(reeve-bench PRIVATE reeve_editor)

# The peers that routes are measured against. Boost.Graph is headers only.
find_library(TCOD_LIBRARY tcod REQUIRED)
target_link_libraries(reeve-bench PRIVATE ${TCOD_LIBRARY})
