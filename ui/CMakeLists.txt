# The commands draw plots too, so these know nothing of the window's state.
kindred_sources(charts ${CMAKE_CURRENT_SOURCE_DIR}/charts)
add_library(kindred_charts STATIC ${charts})
kindred_export_headers(kindred_charts ${CMAKE_CURRENT_SOURCE_DIR}/charts ui/charts)
target_link_libraries(kindred_charts PUBLIC kindred_report Qt6::Widgets PRIVATE qcustomplot Qt6::Svg)
set_source_files_properties(charts/chart.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
kindred_use_qt(kindred_charts)

kindred_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(REMOVE_ITEM sources ${charts})
add_library(kindred_ui STATIC ${sources})
kindred_export_headers(kindred_ui ${CMAKE_CURRENT_SOURCE_DIR} ui)
target_link_libraries(kindred_ui PUBLIC kindred_charts kindred_session)
kindred_use_qt(kindred_ui)
set_target_properties(kindred_charts kindred_ui PROPERTIES AUTOMOC ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(kindred_ui icons BASE ${resources} PREFIX / FILES ${icons} ${resources}/theme.qss)
