find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# Optimising the tests' own code would double the time that they take to build, and save next to none as they run.
if(NOT MSVC)
  add_compile_options($<$<OR:$<CONFIG:Release>,$<BOOL:${REEVE_SANITIZE}>>:-O0>)
endif()

if(REEVE_SANITIZE)
  add_compile_definitions(REEVE_SANITIZE)
endif()

# One program holds many test classes, which keeps linking short. Each NAME_test.cpp is one CTest test.
function(reeve_tests target pch)
  add_executable(${target} ${ARGN})
  reeve_target(${target} ${pch})
  reeve_unity(${target})
  reeve_moc(${target})
  target_link_libraries(${target} PRIVATE reeve_test_support)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:reeve>)
  foreach(source IN LISTS ARGN)
    if(source MATCHES "/([a-z0-9_]+)_test\\.cpp$")
      add_test(NAME ${CMAKE_MATCH_1} COMMAND ${target} ${CMAKE_MATCH_1})
      set_tests_properties(${CMAKE_MATCH_1} PROPERTIES TIMEOUT 600)
    endif()
  endforeach()
endfunction()

reeve_sources(support support)
add_library(reeve_test_support STATIC ${support})
reeve_target(reeve_test_support core)
reeve_unity(reeve_test_support)
target_link_libraries(reeve_test_support PUBLIC reeve_core Qt6::Test rapidcheck)
target_compile_definitions(reeve_test_support PRIVATE REEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

reeve_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/tests/(\\./)?(support/|editor/|fuzz/main)")
reeve_tests(reeve-core-tests core_tests ${sources})
# The longest tests start first, so that no core is left to finish one alone.
set_tests_properties(repair planted_repairs PROPERTIES COST 100)

if(REEVE_EDITOR)
  reeve_sources(sources editor)
  reeve_tests(reeve-editor-tests editor_tests ${sources})
  target_link_libraries(reeve-editor-tests PRIVATE reeve_editor)
  set_property(TARGET reeve-editor-tests APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:reeve-editor>)
endif()

foreach(turn RANGE 7)
  add_test(NAME acceptance_turn_${turn} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/product/acceptance.sh
           ${PROJECT_SOURCE_DIR}/../shared/cases/check $<TARGET_FILE:reeve> --turn ${turn})
  set_tests_properties(acceptance_turn_${turn} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS whole_product)
endforeach()
foreach(group games released repairs safety truth)
  add_test(NAME acceptance_${group} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/product/acceptance.sh
           ${PROJECT_SOURCE_DIR}/../shared/cases/check $<TARGET_FILE:reeve> ${group})
  set_tests_properties(acceptance_${group} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS whole_product)
endforeach()
add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/product/installed.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
set_tests_properties(installed PROPERTIES TIMEOUT 600 LABELS whole_product)
