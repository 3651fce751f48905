set(GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${GENERATED})

# Adds the files that match the patterns to a target. With CMAKE_UNITY_BUILD, which suits a build
# from scratch, the files of each folder are compiled as one, and so read their headers once.
function(add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library brisk_<name> from every source file below the current folder.
function(add_component name)
  add_library(brisk_${name} STATIC)
  add_sources(brisk_${name} *.cpp)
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
    CODEGEN VERBATIM)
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
    CODEGEN VERBATIM)
  target_sources(${target} PRIVATE ${GENERATED}/${name}.cpp ${GENERATED}/${name}.h)
  # Bison's skeleton counts errors whether or not anything asks.
  set_source_files_properties(${GENERATED}/${name}.cpp
                              PROPERTIES COMPILE_OPTIONS -Wno-unused-but-set-variable)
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
