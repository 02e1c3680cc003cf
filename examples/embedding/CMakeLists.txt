cmake_minimum_required(VERSION 3.25)
project(Fishery LANGUAGES CXX)

if(NOT TARGET Reeve::core)
  find_package(Reeve REQUIRED)
endif()
add_executable(fishery fishery.cpp)
target_link_libraries(fishery PRIVATE Reeve::core)
