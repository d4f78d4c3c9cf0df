cmake_minimum_required(VERSION 3.25)
project(Kindred VERSION 0.1.0 LANGUAGES CXX)

option(KINDRED_COMPUTE_ONLY "Build only the mathematics: no Qt, FAISS or libvips" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)

# The build tree has the installed layout, so the program finds its parts one way.
set(KINDRED_PLUGIN_DIR lib/kindred/plugins)
set(KINDRED_DATA_DIR share/kindred)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_custom_target(product ALL)
add_subdirectory(core/compute)
#add_subdirectory(plugins)
if(NOT KINDRED_COMPUTE_ONLY)
    add_subdirectory(core)
    add_subdirectory(app)
endif()
