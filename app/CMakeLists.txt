# The commands cannot see the window's state.
set(program_sources main.cpp windowcommand.cpp)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${program_sources})
add_library(kindred_commands STATIC ${sources})
target_include_directories(kindred_commands PUBLIC .)
target_compile_definitions(kindred_commands PRIVATE KINDRED_VERSION="${PROJECT_VERSION}")
target_link_libraries(kindred_commands PUBLIC kindred_batch kindred_charts kindred_watch)
kindred_use_qt(kindred_commands)

add_executable(kindred ${program_sources})
target_link_libraries(kindred PRIVATE kindred_commands kindred_ui)
kindred_use_qt(kindred)
add_dependencies(product kindred)
