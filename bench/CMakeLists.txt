# The tests use these too.
set(support corruptions.cpp fashionmnist.cpp generatedpool.cpp imagesets.cpp peer.cpp)
add_library(bench_support STATIC EXCLUDE_FROM_ALL ${support})
kindred_export_headers(bench_support ${CMAKE_CURRENT_SOURCE_DIR} bench)
target_link_libraries(bench_support PUBLIC kindred_pipeline PRIVATE ZLIB::ZLIB)
kindred_use_qt(bench_support)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp suites/*.cpp)
list(REMOVE_ITEM sources ${support})
add_executable(kindred-bench ${sources})
target_link_libraries(kindred-bench PRIVATE bench_support kindred_commands kindred_ui)
kindred_use_qt(kindred-bench)
add_dependencies(kindred-bench product)
# Each suite has its own cases and constants, under the same few names.
file(GLOB suites suites/*.cpp)
set_source_files_properties(${suites} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(kindred-bench PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${KINDRED_BENCHMARKS}>>)

foreach(file peers/anomalydino.py peers/forest.py peers/logistic.py peers/mmd.py peers/peer.py
        peers/runtimes.py peers/siglip.py peers/zeroshot.py published.csv)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/${name} COPYONLY)
endforeach()
