set(GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${GENERATED})

# Makes the library brisk_<name> from every source file below the current folder.
function(add_component name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h CMakeLists.txt)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(brisk_${name} STATIC ${sources})
  set_target_properties(brisk_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(brisk_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(brisk_${name} SYSTEM PUBLIC ${GENERATED})
  target_link_libraries(brisk_${name} PUBLIC ${ARGN})
endfunction()

# Adds grammar/<name>.re to a library.
function(add_lexer target name)
  set(source ${PROJECT_SOURCE_DIR}/grammar/${name}.re)
  add_custom_command(
    OUTPUT ${GENERATED}/${name}.cpp
    COMMAND ${RE2C} -W -Werror --no-generation-date -i -I ${PROJECT_SOURCE_DIR}/grammar
            -o ${GENERATED}/${name}.cpp ${source}
    DEPENDS ${source}
    VERBATIM)
  target_sources(${target} PRIVATE ${GENERATED}/${name}.cpp)
endfunction()

# Adds grammar/<name>.y to a library. Its header is "<name>.h".
function(add_parser target name)
  set(source ${PROJECT_SOURCE_DIR}/grammar/${name}.y)
  add_custom_command(
    OUTPUT ${GENERATED}/${name}.cpp ${GENERATED}/${name}.h
    COMMAND ${BISON_EXECUTABLE} -Wall -Wcounterexamples -Werror --no-lines
            --header=${name}.h -o ${name}.cpp ${source}
    WORKING_DIRECTORY ${GENERATED}
    DEPENDS ${source}
    VERBATIM)
  target_sources(${target} PRIVATE ${GENERATED}/${name}.cpp ${GENERATED}/${name}.h)
endfunction()

# Writes <name>.inc, with one row {"file name", "text"} for each file that matches the pattern.
function(embed_files name pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(path ${files})
    cmake_path(GET path FILENAME file)
    file(READ ${path} text)
    string(APPEND rows "{\"${file}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${GENERATED}/${name}.inc CONTENT "@rows@" @ONLY)
endfunction()
