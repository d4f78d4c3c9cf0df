add_executable(kindred
    arguments.cpp
    benchcommand.cpp
    cachecommand.cpp
    console.cpp
    delivery.cpp
    embedcommand.cpp
    exportcommand.cpp
    main.cpp
    methodscommand.cpp
    previewcommand.cpp
    relinkcommand.cpp
    restorecommand.cpp
    runcommands.cpp
    runreport.cpp
    scorecommand.cpp
    windowcommand.cpp
)
target_compile_definitions(kindred PRIVATE KINDRED_VERSION="${PROJECT_VERSION}")
target_link_libraries(kindred PRIVATE kindred_bench kindred_ui)
kindred_use_qt(kindred)
add_dependencies(product kindred)
