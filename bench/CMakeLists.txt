add_library(kindred_bench STATIC
    analyst.cpp
    audittrials.cpp
    benchdrift.cpp
    benchdrifttime.cpp
    benchembed.cpp
    benchfind.cpp
    benchmarks.cpp
    benchsession.cpp
    benchverdict.cpp
    benchwindow.cpp
    corruptions.cpp
    driftsets.cpp
    findtask.cpp
    imagesets.cpp
    peer.cpp
)
target_include_directories(kindred_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kindred_bench PUBLIC kindred_core PRIVATE kindred_ui)
kindred_use_qt(kindred_bench)
foreach(script forest.py peer.py)
    configure_file(${script} ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/${script} COPYONLY)
endforeach()
