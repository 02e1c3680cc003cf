# The library is static, so a host links what it uses. The public headers include none of these.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(Threads)
find_dependency(ZLIB)
find_dependency(zstd)

include(${CMAKE_CURRENT_LIST_DIR}/ReeveTargets.cmake)
