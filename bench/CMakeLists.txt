add_executable(reeve-timer timer/timer.cpp)
reeve_target(reeve-timer core)
target_link_libraries(reeve-timer PRIVATE Reeve::core)

reeve_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/(timer|link_games)/")
# The `repair` group searches for the mistakes that the tests plant.
foreach(name mistake_set planted_in_orders planted_in_rules planted_in_states planted_mistakes planting)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/tests/repair/${name}.cpp)
endforeach()
add_executable(reeve-bench ${sources})
reeve_target(reeve-bench editor)
target_compile_definitions(reeve-bench PRIVATE REEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(reeve-bench PRIVATE reeve_editor)

# The peers that routes are measured against. Boost.Graph is headers only.
find_library(TCOD_LIBRARY tcod REQUIRED)
target_link_libraries(reeve-bench PRIVATE ${TCOD_LIBRARY})
