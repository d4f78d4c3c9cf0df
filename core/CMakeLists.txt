# Each folder is a target that sees only its own headers and those of the rooms that it uses.
kindred_add_room(base USES compute LIBRARIES PkgConfig::Deflate)
target_link_libraries(kindred_base PUBLIC Qt6::Core)

kindred_add_room(platform USES base)
target_compile_definitions(kindred_platform PRIVATE
    KINDRED_PLUGIN_DIR="${KINDRED_PLUGIN_DIR}" KINDRED_DATA_DIR="${KINDRED_DATA_DIR}")

kindred_add_room(cache USES platform)

kindred_add_room(methods USES platform)
target_compile_definitions(kindred_methods PRIVATE
    KINDRED_TORCH_VERSION="${Torch_VERSION}" KINDRED_PLUGIN_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")

kindred_add_room(dataset USES cache
    LIBRARIES JPEG::JPEG libcsv PkgConfig::Exiv2 PkgConfig::Heif PkgConfig::Vips TIFF::TIFF)
kindred_add_room(features USES dataset encoders
    LIBRARIES Qt6::Network ${KINDRED_SENTENCEPIECE_LIBRARY})
kindred_add_room(results USES features)
kindred_add_room(project USES results)
target_link_libraries(kindred_project PUBLIC Qt6::Sql)
kindred_add_room(models USES project LIBRARIES ONNX::onnx_proto protobuf::libprotobuf)
kindred_add_room(pipeline USES methods models)
target_link_libraries(kindred_pipeline PUBLIC Qt6::Gui)

kindred_add_room(report USES pipeline LIBRARIES Qt6::Xml)
qt_add_resources(kindred_report report BASE ${PROJECT_SOURCE_DIR}/resources PREFIX /
    FILES ${PROJECT_SOURCE_DIR}/resources/report.html)

kindred_add_room(watch USES report)

kindred_add_room(batch USES report)

kindred_add_room(session USES watch)
set_target_properties(kindred_session PROPERTIES AUTOMOC ON)
