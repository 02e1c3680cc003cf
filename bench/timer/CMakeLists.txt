# Builds the timer against the sources in RELEASE. `./dev bench` does that for the first release.
cmake_minimum_required(VERSION 3.25)
project(ReeveTimer LANGUAGES CXX)

set(REEVE_EDITOR OFF CACHE BOOL "")
add_subdirectory(${RELEASE} release EXCLUDE_FROM_ALL)
add_executable(reeve-timer timer.cpp)
target_link_libraries(reeve-timer PRIVATE Reeve::core)
