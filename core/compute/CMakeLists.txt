add_library(kindred_compute SHARED
    device.cpp
    encoders/dense.cpp
    encoders/encoder.cpp
    encoders/int16attention.cpp
    encoders/int16linear.cpp
    encoders/vitnetwork.cpp
    methods/options.cpp
)
target_include_directories(kindred_compute PUBLIC ${PROJECT_SOURCE_DIR}/core)
kindred_use_torch(kindred_compute)
set_source_files_properties(
    encoders/int16attention.cpp
    encoders/int16linear.cpp
    methods/options.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
