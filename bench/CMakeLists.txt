add_library(kindred_bench STATIC
    benchdrift.cpp
    benchdrifttime.cpp
    benchembed.cpp
    benchfind.cpp
    benchverdict.cpp
    corruptions.cpp
    driftsets.cpp
    findtask.cpp
    imagesets.cpp
    peer.cpp
)
target_include_directories(kindred_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kindred_bench PUBLIC kindred_core)
kindred_use_qt(kindred_bench)
configure_file(peer.py ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/peer.py COPYONLY)
