# The library as a host finds it: `find_package(Reeve)` and `Reeve::core`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Reeve)
set_target_properties(reeve_core PROPERTIES EXPORT_NAME core)
install(TARGETS reeve_core EXPORT Reeve INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT Reeve NAMESPACE Reeve:: FILE ReeveTargets.cmake DESTINATION ${package_dir})

write_basic_package_version_file(ReeveConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/ReeveConfig.cmake ${PROJECT_BINARY_DIR}/ReeveConfigVersion.cmake
        DESTINATION ${package_dir})
