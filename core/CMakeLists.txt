find_package(Boost REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_package(Threads REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

reeve_sources(sources .)
reeve_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp ${PROJECT_SOURCE_DIR}/resources rules/*.json examples/*.json import/*.json)
add_library(reeve_core STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
add_library(Reeve::core ALIAS reeve_core)
reeve_target(reeve_core core)
reeve_unity(reeve_core core/answers/evidence.h core/answers/report.h core/base/json.h core/behavior/queue.h
            core/behavior/sim_editor.h core/run/run.h core/scenario/validate.h core/wording/common.h)
target_include_directories(reeve_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(reeve_core SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(
  reeve_core
  PUBLIC "$<BUILD_INTERFACE:fmt::fmt;tl::expected;Boost::headers>"
  PRIVATE fmt::fmt Threads::Threads pugixml::pugixml ZLIB::ZLIB
          $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)
target_compile_features(reeve_core PUBLIC cxx_std_20)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # The document.h of RapidJSON 1.1.0 has an unused member that does not compile, and Clang 19 and later check it.
  set_source_files_properties(recording/line.cpp PROPERTIES COMPILE_OPTIONS
    "-fdelayed-template-parsing;-Wno-unknown-warning-option;-Wno-delayed-template-parsing-in-cxx20")
endif()
if(REEVE_SANITIZE)
  # RapidJSON 1.1.0 adds to a null pointer to learn that its stack is empty.
  set_property(SOURCE base/json_reader.cpp files/files.cpp recording/line.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
