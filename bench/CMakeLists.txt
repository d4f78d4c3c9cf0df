add_library(kindred_bench STATIC
    analyst.cpp
    audittrials.cpp
    benchdrift.cpp
    benchdrifttime.cpp
    benchembed.cpp
    benchfastpaths.cpp
    benchfind.cpp
    benchmarks.cpp
    benchneighbors.cpp
    benchpaper.cpp
    benchscale.cpp
    benchscalewindow.cpp
    benchscenecut.cpp
    benchscenedrift.cpp
    benchscenelimits.cpp
    benchsceneranges.cpp
    benchsession.cpp
    benchverdict.cpp
    benchwindow.cpp
    corruptions.cpp
    driftsets.cpp
    driving.cpp
    fashionmnist.cpp
    findtask.cpp
    generatedpool.cpp
    imagesets.cpp
    largephotos.cpp
    memorywatch.cpp
    paperplots.cpp
    paperset.cpp
    papertable.cpp
    peer.cpp
    scenes.cpp
    trials.cpp
)
target_include_directories(kindred_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kindred_bench PUBLIC kindred_core PRIVATE kindred_ui ZLIB::ZLIB)
kindred_use_qt(kindred_bench)
foreach(file forest.py peer.py published.csv runtimes.py)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/${file} COPYONLY)
endforeach()
