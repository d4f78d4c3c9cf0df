add_library(kindred_core STATIC
    base/files.cpp
    base/locations.cpp
    base/words.cpp
    features/checkpoint.cpp
    features/download.cpp
    features/embedder.cpp
    features/encoderchoice.cpp
    features/featurecache.cpp
    features/safetensors.cpp
    images/decoder.cpp
    images/filehashes.cpp
    images/scanner.cpp
    jobs/job.cpp
)
set_target_properties(kindred_core PROPERTIES AUTOMOC ON)
target_compile_definitions(kindred_core PRIVATE
    QT_NO_KEYWORDS
    KINDRED_PLUGIN_DIR="${KINDRED_PLUGIN_DIR}"
    KINDRED_DATA_DIR="${KINDRED_DATA_DIR}"
    KINDRED_TORCH_VERSION="${Torch_VERSION}")
target_link_libraries(kindred_core
    PUBLIC kindred_compute Qt6::Core Qt6::Gui
    PRIVATE libcsv PkgConfig::Vips Qt6::Network Qt6::Sql ZLIB::ZLIB)
target_precompile_headers(kindred_core PRIVATE <QtCore> <expected> <mutex> <stop_token>)
