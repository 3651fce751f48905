find_package(Catch2 REQUIRED)
find_package(Python3 3.10 REQUIRED)

add_library(test_main STATIC support/main.cpp)
if(Catch2_VERSION VERSION_LESS 3)
  target_link_libraries(test_main PUBLIC Catch2::Catch2)
else()
  target_link_libraries(test_main PUBLIC Catch2::Catch2WithMain)
  target_include_directories(test_main PUBLIC support/catch3)
endif()
# Test code is long and runs once, so optimising it costs more than it saves.
target_compile_options(test_main PUBLIC -O0)

# One program for each component, from the files in the folder of the same name.
foreach(component ir frontend analysis transform backend driver)
  add_executable(${component}_tests)
  add_sources(${component}_tests ${component}/*.cpp)
  target_link_libraries(${component}_tests PRIVATE brisk_${component} test_main)
  add_test(NAME ${component} COMMAND ${component}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

find_library(BUDDY bdd REQUIRED)
add_executable(symbolic_tests)
add_sources(symbolic_tests symbolic/*.cpp)
target_link_libraries(symbolic_tests PRIVATE brisk_backend test_main ${BUDDY})
add_test(NAME symbolic COMMAND symbolic_tests)

# For the tests that run the compiler itself, or cc65's tools.
add_library(test_workspace STATIC support/workspace.cpp)
target_link_libraries(test_workspace PUBLIC brisk_driver test_main)
target_compile_definitions(test_workspace PRIVATE BRISK65_FOLDER="$<TARGET_FILE_DIR:brisk65>")
add_dependencies(test_workspace brisk65)
foreach(program backend_tests driver_tests symbolic_tests)
  target_link_libraries(${program} PRIVATE test_workspace)
endforeach()

set(compiler $<TARGET_FILE:brisk65>)

# Runs a Python script, with its arguments, from the project's root.
function(add_script name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# Whole programs, compiled at each level and run under sim65.
set(run_programs tests/run_programs.py --compiler ${compiler} --jobs 1)
# The `benchmarks` test does this for the programs that it measures.
file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*)
list(TRANSFORM samples REPLACE "/samples/bench$" /samples/bench/library)
foreach(level 0 2 3 z)
  add_script(samples-O${level} ${run_programs} ${samples} --levels ${level})
  add_script(programs-O${level} ${run_programs} tests/programs --levels ${level})
endforeach()
add_script(programs-65c02 ${run_programs} tests/programs --levels 2 "--options=-t sim65c02")
add_script(programs-apart ${run_programs} tests/programs/whole_program tests/programs/assembly --levels 0,2
           --options=--no-whole-program)
add_script(programs-interpreted ${run_programs} tests/programs/language tests/programs/library
           tests/programs/arithmetic/string_limits.c --levels 0 --interpret)
add_script(programs-step-limit ${run_programs} tests/programs --levels 3 --options=--step-limit=1)

# Writes the first few generated programs of those kinds, and runs them at those levels.
function(add_random_programs name kinds count levels)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_script(write-${name} tests/random_programs.py ${folder} --kinds ${kinds} --count ${count} --compiler ${compiler})
  add_script(${name} ${run_programs} ${folder} --levels ${levels})
  set_tests_properties(write-${name} PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

add_random_programs(random-programs loops,scalars,calls,objects,aliases 6 3,z)
# At -O3 a file compiled apart has static frames, and too little zero page for their pointers.
add_script(random-programs-apart ${run_programs} ${CMAKE_CURRENT_BINARY_DIR}/random-programs --levels 3
           --options=--no-whole-program)
set_tests_properties(random-programs-apart PROPERTIES FIXTURES_REQUIRED random-programs)
add_random_programs(random-loops kernels 8 2,3,z)
add_random_programs(random-layouts pools 6 2,3,z)

# The pools test the layout passes only while those still take them on.
add_test(NAME random-layouts-apply
         COMMAND brisk65 -O3 -w --remarks --emit=ir -o pool.ir random-layouts/pools1/main.c)
set_tests_properties(random-layouts-apply PROPERTIES FIXTURES_REQUIRED random-layouts
                     PASS_REGULAR_EXPRESSION "arrays and has its pointers")

add_script(same-output ${run_programs} tests/programs/whole_program tests/programs/layout --levels 3 --twice)

add_script(golden tests/run_golden.py --compiler ${compiler})
add_script(ir-round-trip tests/ir/round_trip.py ${compiler})
add_script(layout tests/layout/compare.py ${compiler})
add_script(loop-cycles tests/loops/cycles.py --compiler ${compiler})
add_script(benchmarks samples/bench/measure.py --check --compiler ${compiler})
add_script(includes tests/check_includes.py)
add_script(manual tests/check_manual.py --compiler ${compiler})
add_script(installation tests/check_installation.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})

function(require_node_26 is_valid program)
  execute_process(COMMAND ${program} --print process.versions.node OUTPUT_VARIABLE version)
  if(NOT version VERSION_GREATER_EQUAL 26)
    set(${is_valid} FALSE PARENT_SCOPE)
  endif()
endfunction()

# `./dev test` puts jsnes in the build folder. Without it, the test shows as skipped.
find_program(NODE node VALIDATOR require_node_26 NO_CACHE)
add_test(NAME nes-game COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/nes/play.mjs ${compiler}
                               ${PROJECT_BINARY_DIR}/node_modules/jsnes)
set_tests_properties(nes-game PROPERTIES SKIP_RETURN_CODE 77)
if(NOT NODE)
  message(WARNING "The nes-game test is disabled: it needs Node.js 26 or later")
  set_tests_properties(nes-game PROPERTIES DISABLED ON)
endif()
