find_package(Catch2 REQUIRED)

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
# Test code is long and runs once, so optimising it costs more than it saves.
target_compile_options(test_main PUBLIC -O0)

# One program for each component, from the files in the folder of the same name.
foreach(component ir frontend analysis transform backend driver)
  file(GLOB sources CONFIGURE_DEPENDS ${component}/*.cpp)
  if(sources)
    add_executable(${component}_tests ${sources})
    target_link_libraries(${component}_tests PRIVATE brisk_${component} test_main)
    add_test(NAME ${component} COMMAND ${component}_tests
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

# Whole programs, compiled at each level and run under sim65.
find_package(Python3 3.10 REQUIRED)
foreach(folder samples tests/programs)
  cmake_path(GET folder FILENAME name)
  foreach(level 0 2 3 z)
    add_test(NAME ${name}-O${level}
             COMMAND Python3::Interpreter tests/run_programs.py ${folder} --levels ${level}
                     --compiler $<TARGET_FILE:brisk65> --jobs 1
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endforeach()

add_test(NAME golden COMMAND Python3::Interpreter tests/run_golden.py --compiler $<TARGET_FILE:brisk65>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME layout COMMAND Python3::Interpreter tests/layout/compare.py $<TARGET_FILE:brisk65>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_dependencies(driver_tests brisk65)
target_compile_definitions(driver_tests PRIVATE BRISK65_FOLDER="$<TARGET_FILE_DIR:brisk65>")

# `./dev test` puts jsnes in the build folder. Without it, the test shows as skipped.
find_program(NODE node)
if(NODE)
  add_test(NAME nes-game COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/nes/play.mjs
                                 $<TARGET_FILE:brisk65> ${PROJECT_BINARY_DIR}/node_modules/jsnes)
  set_tests_properties(nes-game PROPERTIES SKIP_RETURN_CODE 77)
endif()
