set(plain_sources
    audit/audit.cpp
    audit/plan.cpp
    audit/recall.cpp
    drift/mixture.cpp
    drift/traits.cpp
    drift/verdict.cpp
    encoders/amx.cpp
    encoders/kernels.cpp
    encoders/packedattention.cpp
    encoders/packedlinear.cpp
    encoders/packedvit.cpp
    encoders/rowmath.cpp
    explore/layout.cpp
    explore/likeness.cpp
    groups/groups.cpp
    methods/options.cpp
    metrics/interval.cpp
    metrics/metrics.cpp
    metrics/significance.cpp
    ordering.cpp
    priors/curves.cpp
    priors/cut.cpp
    priors/prior.cpp
    training/guard.cpp
    training/schedule.cpp
    training/stepscale.cpp
)
add_library(kindred_compute SHARED
    ${plain_sources}
    blocks.cpp
    device.cpp
    drift/comparison.cpp
    drift/discriminant.cpp
    drift/frozen.cpp
    drift/groups.cpp
    drift/grouptest.cpp
    drift/oddness.cpp
    drift/screening.cpp
    encoders/encoder.cpp
    encoders/vitlayers.cpp
    encoders/vitnetwork.cpp
    explore/poolindex.cpp
    fastpaths.cpp
    features.cpp
    groups/likeness.cpp
    neighbors/bursts.cpp
    neighbors/kmeans.cpp
    neighbors/neighbors.cpp
    networks/architectures.cpp
    networks/layers.cpp
    networks/network.cpp
    priors/familiar.cpp
    priors/finding.cpp
    training/adam.cpp
    training/answers.cpp
    training/contrast.cpp
    training/course.cpp
    training/driftcut.cpp
    training/epoch.cpp
    training/featurespace.cpp
    training/findcut.cpp
    training/heads.cpp
    training/learner.cpp
    training/narrow.cpp
    training/picks.cpp
    training/poolsample.cpp
    training/samples.cpp
    training/train.cpp
    training/trainer.cpp
)
target_include_directories(kindred_compute PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(kindred_compute PRIVATE ${CMAKE_DL_LIBS})
kindred_use_torch(kindred_compute)
set_source_files_properties(${plain_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Or its square roots are not vectorised.
set_source_files_properties(encoders/rowmath.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
if(TARGET faiss)
    target_sources(kindred_compute PRIVATE neighbors/cellindex.cpp)
    target_link_libraries(kindred_compute PRIVATE faiss)
    set_source_files_properties(neighbors/neighbors.cpp
        PROPERTIES COMPILE_DEFINITIONS KINDRED_WITH_FAISS)
endif()
