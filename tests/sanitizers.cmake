# What packaging/sanitize builds. Every build has the sources, so that the linters see them.
add_library(fuzz_coverage STATIC fuzz/coverage.cpp)
target_compile_options(fuzz_coverage PRIVATE -fno-sanitize=all)
add_library(fuzz_entry OBJECT fuzz/main.cpp)
target_link_libraries(fuzz_entry PRIVATE test_support)

if(KINDRED_LIBFUZZER)
    target_compile_options(qt_headers PUBLIC -fsanitize-coverage=trace-pc)
    target_link_libraries(qt_headers INTERFACE fuzz_coverage)
    target_link_options(qt_headers INTERFACE LINKER:--wrap=__sanitizer_cov_trace_pc)
    add_executable(kindred_fuzz $<TARGET_OBJECTS:fuzz_entry>
        "$<FILTER:$<TARGET_OBJECTS:test_support>,EXCLUDE,support/main.cpp>")
    target_link_libraries(kindred_fuzz
        PRIVATE $<TARGET_PROPERTY:test_support,INTERFACE_LINK_LIBRARIES> ${KINDRED_LIBFUZZER})
    return()
endif()

set(core ${PROJECT_SOURCE_DIR}/core)
add_executable(kindred_thread_tests core/jobstest.cpp support/qtordering.cpp
    ${core}/session/jobrunner.cpp ${core}/session/jobrunner.h ${core}/platform/process.cpp
    ${core}/base/log.cpp)
target_include_directories(kindred_thread_tests PRIVATE . ${core})
target_compile_options(kindred_thread_tests PRIVATE -fsanitize=thread -g1)
target_link_libraries(kindred_thread_tests PRIVATE Qt6::Test)
target_link_options(kindred_thread_tests PRIVATE -fsanitize=thread
    LINKER:--wrap=_ZN11QThreadPool5startEP9QRunnablei
    LINKER:--wrap=_ZN11QThreadPool11waitForDoneE14QDeadlineTimer
    LINKER:--wrap=_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeExPKPKvPKPKcPKPKNS2_18QMetaTypeInterfaceE)
