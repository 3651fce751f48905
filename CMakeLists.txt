cmake_minimum_required(VERSION 4.4)
project(brisk65 VERSION 0.1.0 LANGUAGES CXX SPDX_LICENSE MIT
        DESCRIPTION "Whole-program optimising C compiler for the 6502")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "brisk65 needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# Assertions stay on: a stopped compiler is better than a wrong program.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)

find_package(Boost 1.81 CONFIG REQUIRED) # Headers only.
find_package(fmt REQUIRED)
find_package(BISON 3.8 REQUIRED)
find_program(RE2C re2c REQUIRED)
find_library(JEMALLOC jemalloc) # Optional.
find_library(GMP gmp REQUIRED)
find_library(GMPXX gmpxx REQUIRED)

include(GNUInstallDirs)
include(cmake/components.cmake)

# Includes point one way: ir <- frontend, and ir <- analysis <- transform <- backend.
add_subdirectory(ir)
add_subdirectory(frontend)
add_subdirectory(analysis)
add_subdirectory(transform)
add_subdirectory(backend)
add_subdirectory(driver)
add_subdirectory(packaging)

# The system's libstdc++ may be older than the compiler's. fmt and GMP still load the system's,
# so the copy in the program is hidden from them.
target_link_options(brisk65 PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)

# The passes allocate many small objects, which this malloc finds faster than glibc's does, and
# keeps closer together.
if(JEMALLOC)
  target_link_libraries(brisk65 PRIVATE ${JEMALLOC})
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
