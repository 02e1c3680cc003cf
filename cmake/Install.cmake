# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})

set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/reeve)
set(maintainer "The Reeve project <reeve@example.org>")
if(DEFINED ENV{DEBFULLNAME} AND DEFINED ENV{DEBEMAIL})
  set(maintainer "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()

# As Debian's policy asks: packed as small as can be, and with no date inside.
function(reeve_install_packed file destination)
  install(CODE "execute_process(COMMAND gzip -9nkf \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file}.gz DESTINATION ${destination})
endfunction()

# The manual's links lead to folders that are installed elsewhere.
function(reeve_link_from_manual name target)
  get_filename_component(folder /${CMAKE_INSTALL_DOCDIR}/${name} DIRECTORY)
  file(RELATIVE_PATH way ${folder} /${target})
  install(CODE "file(CREATE_LINK \"${way}\"
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DOCDIR}/${name}\" SYMBOLIC)")
endfunction()

install(TARGETS reeve)
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-DPROGRAM=$<TARGET_FILE:reeve>\"
  -DPROJECT_VERSION=${PROJECT_VERSION} \"-DINPUT=${packaging}/reeve.1.in\" \"-DOUTPUT=${PROJECT_BINARY_DIR}/reeve.1\"
  -P \"${CMAKE_CURRENT_LIST_DIR}/Manual.cmake\" COMMAND_ERROR_IS_FATAL ANY)")
reeve_install_packed(${PROJECT_BINARY_DIR}/reeve.1 ${CMAKE_INSTALL_MANDIR}/man1)

install(DIRECTORY resources/ DESTINATION ${data}/reeve)
install(DIRECTORY recorders/0ad DESTINATION ${data}/reeve USE_SOURCE_PERMISSIONS REGEX "__pycache__|/\\.[a-z]+[a-z.]*$" EXCLUDE)
file(GLOB texts README.md LICENSE*)
install(FILES ${texts} TYPE DOC)
install(DIRECTORY docs examples recorders TYPE DOC REGEX "/(0ad|\\.godot|\\.gitignore)$" EXCLUDE)
reeve_link_from_manual(include ${CMAKE_INSTALL_INCLUDEDIR})
reeve_link_from_manual(resources ${data}/reeve)
reeve_link_from_manual(recorders/0ad ${data}/reeve/0ad)

file(READ LICENSE licence)
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${licence}\nOn Debian, the GPL is also in /usr/share/common-licenses/GPL-3.\n")
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)
# A Debian package must have a changelog. The changes themselves are in the history of the source.
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${PROJECT_BINARY_DIR}/changelog "reeve (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
           "  * Reeve ${PROJECT_VERSION}.\n\n -- ${maintainer}  ${now}\n")
reeve_install_packed(${PROJECT_BINARY_DIR}/changelog ${CMAKE_INSTALL_DOCDIR})

if(REEVE_EDITOR)
  install(TARGETS reeve-editor)
  configure_file(${packaging}/reeve-editor.1.in reeve-editor.1 @ONLY)
  reeve_install_packed(${PROJECT_BINARY_DIR}/reeve-editor.1 ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${packaging}/reeve-editor.desktop DESTINATION ${data}/applications)
  install(FILES ${packaging}/reeve-mime.xml DESTINATION ${data}/mime/packages RENAME reeve.xml)
  install(FILES resources/icons/reeve.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME reeve)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER ${maintainer})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for the worker AI of colony and strategy games")
set(CPACK_PACKAGE_DESCRIPTION
    "Reeve simulates jobs, needs, schedules and state graphs, steps a run both\nways, and says why an agent went idle.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For linking Reeve::core into a game, and for the launcher of 0 A.D.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libpugixml-dev, libzstd-dev, zlib1g-dev, python3")
if(REEVE_EDITOR)
  # Qt loads these at run time, so the linker does not know of them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, hicolor-icon-theme")
endif()
include(CPack)
