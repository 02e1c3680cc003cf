# The sources of a folder. Globbed, so that a new action or panel needs no edit here.
function(reeve_sources out)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${sources} ${headers})
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Warnings, and a precompiled header from cmake/pch/ if one is named.
function(reeve_target target)
  if(MSVC)
    # The sources are UTF-8. Warning 5030 is about the attributes that only other compilers know.
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /Zc:__cplusplus /Zc:preprocessor /wd5030)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # g++ 12 raises these wrongly inside Boost's small_vector and the standard library once they are inlined.
    target_compile_options(${target} PRIVATE -Wno-stringop-overread -Wno-stringop-overflow -Wno-array-bounds
                           -Wno-restrict -Wno-maybe-uninitialized -fno-semantic-interposition)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It guesses that `valueAt(root, Path(…))` refers to the path, though it refers into the root.
    target_compile_options(${target} PRIVATE -Wno-dangling-reference)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${REEVE_WERROR})
  foreach(pch IN LISTS ARGN)
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/pch/${pch}.h)
  endforeach()
endfunction()

# What a program needs on Windows: its icon, its manifest, and as much stack as Linux gives.
function(reeve_program target)
  if(NOT WIN32)
    return()
  endif()
  set(resources ${PROJECT_SOURCE_DIR}/packaging/windows)
  target_sources(${target} PRIVATE ${resources}/reeve.rc)
  set_source_files_properties(${resources}/reeve.rc PROPERTIES INCLUDE_DIRECTORIES ${resources}
                              OBJECT_DEPENDS "${resources}/reeve.manifest;${resources}/reeve.ico")
  if(MSVC)
    target_link_options(${target} PRIVATE /MANIFEST:NO /STACK:8388608)
  else()
    # Qt guards its stack, and MinGW links the library for that only when asked.
    target_link_options(${target} PRIVATE LINKER:--stack,8388608 -fstack-protector)
  endif()
endfunction()

# Runs moc on a target. CMake does not see by itself that a newly globbed file needs it, so a new list starts it anew.
function(reeve_moc target)
  get_target_property(sources ${target} SOURCES)
  if(NOT "${sources}" STREQUAL "${REEVE_SOURCES_OF_${target}}")
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
    set(REEVE_SOURCES_OF_${target} "${sources}" CACHE INTERNAL "")
  endif()
  set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
endfunction()

# With REEVE_UNITY, each folder of a target is compiled as one file, so that its templates are instantiated once.
# Any further arguments are headers of ours that most of its folders include, and are then precompiled too.
function(reeve_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${REEVE_UNITY} UNITY_BUILD_MODE GROUP)
  if(REEVE_UNITY AND ARGN)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
  if(REEVE_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # g++ takes an included source file for a header, where a private type in a class would be a mistake.
    # It also collects its garbage less often, which in files this large takes a fifth of the time.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage --param=ggc-min-heapsize=1000000)
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "([a-z_]+)/[a-z0-9_]+\\.cpp$")
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()
