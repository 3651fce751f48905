# What is installed beside the program, which itself holds its headers and runtime routines.
add_custom_command(
  OUTPUT brisk65.1
  COMMAND ${CMAKE_COMMAND} -D COMPILER=$<TARGET_FILE:brisk65> -D VERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/write_man_page.cmake
  DEPENDS brisk65 brisk65.1.in write_man_page.cmake
  VERBATIM)
add_custom_target(man_page ALL DEPENDS brisk65.1)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/brisk65.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME brisk65)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../samples TYPE DOC
        REGEX "__pycache__|\\.gitignore$|\\.(o|prg|nes)$" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "brisk65 maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS cc65)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
