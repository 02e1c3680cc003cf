add_executable(reeve-fuzz main.cpp targets.cpp)
reeve_target(reeve-fuzz core)
target_link_libraries(reeve-fuzz PRIVATE reeve_core)
target_link_options(reeve-fuzz PRIVATE -fsanitize=fuzzer)
