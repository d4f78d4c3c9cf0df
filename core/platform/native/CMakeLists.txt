add_library(kindred_native STATIC hardware.cpp)
kindred_export_headers(kindred_native ${CMAKE_CURRENT_SOURCE_DIR} platform/native)
target_link_libraries(kindred_native PRIVATE ${CMAKE_DL_LIBS})
