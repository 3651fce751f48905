add_component(driver brisk_frontend brisk_backend)
target_compile_definitions(brisk_driver PUBLIC BRISK65_VERSION="${PROJECT_VERSION}")
embed_files(support_library library/*.c)
embed_files(profile_page profile/page.html)

add_executable(brisk65 main.cpp)
target_link_libraries(brisk65 PRIVATE brisk_driver)
set_target_properties(brisk65 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS brisk65)

# Under these names, the program stands in for cc65's tools.
foreach(tool cl65 cc65 ld65)
  file(CREATE_LINK brisk65 ${PROJECT_BINARY_DIR}/brisk65-${tool} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/brisk65-${tool} TYPE BIN)
endforeach()
