add_library(kindred_core STATIC
    base/files.cpp
    base/locations.cpp
    base/words.cpp
    export/features.cpp
    export/scores.cpp
    features/checkpoint.cpp
    features/download.cpp
    features/embedder.cpp
    features/encoderchoice.cpp
    features/featurecache.cpp
    features/safetensors.cpp
    images/decoder.cpp
    images/filehashes.cpp
    images/scanner.cpp
    images/thumbnails.cpp
    jobs/job.cpp
    jobs/jobrunner.cpp
    lists/csv.cpp
    lists/imagelist.cpp
    methods/methodregistry.cpp
    project/database.cpp
    project/history.cpp
    project/project.cpp
    project/runformat.cpp
    project/runparts.cpp
    project/sourcetable.cpp
    workflows/batch.cpp
    workflows/embed.cpp
    workflows/intake.cpp
    workflows/learn.cpp
    workflows/pool.cpp
    workflows/recorder.cpp
    workflows/reference.cpp
    workflows/runfacts.cpp
    workflows/runs.cpp
    workflows/sample.cpp
    workflows/shift.cpp
    workflows/truth.cpp
    workflows/workspace.cpp
)
set_target_properties(kindred_core PROPERTIES AUTOMOC ON)
target_compile_definitions(kindred_core PRIVATE
    KINDRED_PLUGIN_DIR="${KINDRED_PLUGIN_DIR}"
    KINDRED_DATA_DIR="${KINDRED_DATA_DIR}"
    KINDRED_TORCH_VERSION="${Torch_VERSION}")
target_link_libraries(kindred_core
    PUBLIC kindred_compute Qt6::Core Qt6::Gui
    PRIVATE libcsv PkgConfig::Vips Qt6::Network Qt6::Sql ZLIB::ZLIB)
kindred_use_qt(kindred_core)
