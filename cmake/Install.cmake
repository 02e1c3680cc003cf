# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})

function(reeve_install_manual page)
  install(CODE "file(ARCHIVE_CREATE OUTPUT \"${page}.gz\" PATHS \"${page}\" FORMAT raw COMPRESSION GZip)")
  install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

install(TARGETS reeve)
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-DPROGRAM=$<TARGET_FILE:reeve>\"
  -DPROJECT_VERSION=${PROJECT_VERSION} \"-DINPUT=${packaging}/reeve.1.in\" \"-DOUTPUT=${PROJECT_BINARY_DIR}/reeve.1\"
  -P \"${CMAKE_CURRENT_LIST_DIR}/Manual.cmake\" COMMAND_ERROR_IS_FATAL ANY)")
reeve_install_manual(${PROJECT_BINARY_DIR}/reeve.1)

install(DIRECTORY resources/ DESTINATION ${data}/reeve PATTERN icons EXCLUDE)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/reeve)
file(GLOB texts README.md LICENSE*)
install(FILES ${texts} TYPE DOC)
install(DIRECTORY docs examples recorders TYPE DOC)

if(REEVE_EDITOR)
  install(TARGETS reeve-editor)
  configure_file(${packaging}/reeve-editor.1.in reeve-editor.1 @ONLY)
  reeve_install_manual(${PROJECT_BINARY_DIR}/reeve-editor.1)
  install(FILES ${packaging}/reeve-editor.desktop DESTINATION ${data}/applications)
  install(FILES ${packaging}/reeve-mime.xml DESTINATION ${data}/mime/packages RENAME reeve.xml)
  install(FILES resources/icons/reeve.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME reeve)
set(CPACK_PACKAGE_CONTACT "The Reeve project" CACHE STRING "The package's maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION
    "Reeve simulates jobs, needs, schedules and state graphs, steps a run both\nways, and says why an agent went idle.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For linking Reeve::core into a game.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libpugixml-dev, libzstd-dev, zlib1g-dev")
if(REEVE_EDITOR)
  # Qt loads these at run time, so the linker does not know of them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, hicolor-icon-theme")
endif()
include(CPack)
