set(CMAKE_AUTOMOC ON)
# Each suite includes its own output of moc, and brings helpers whose names repeat.
set(CMAKE_UNITY_BUILD OFF)
set(tiny_encoders ${CMAKE_CURRENT_BINARY_DIR}/tiny-encoders)

add_library(test_support OBJECT EXCLUDE_FROM_ALL support/clutter.cpp support/files.cpp
    support/main.cpp support/pictures.cpp support/tiffs.cpp fuzz/targets.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support
    PUBLIC QT_NO_KEYWORDS KINDRED_TINY_ENCODERS="${tiny_encoders}"
    KINDRED_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(test_support PUBLIC kindred_session JPEG::JPEG PkgConfig::Vips
    Qt6::Network Qt6::Sql Qt6::Test Qt6::Widgets)
# The tests' own code takes far longer to optimise than to run.
target_compile_options(test_support PRIVATE -O0)
target_precompile_headers(test_support PRIVATE
    <QApplication> <QDialog> <QDir> <QImage> <QJsonArray> <QJsonDocument> <QJsonObject> <QListView>
    <QMainWindow> <QProcess> <QTest> <QThreadPool> <QTimer> <expected> <random> <ranges> <stop_token>)

# The suites that include LibTorch's headers have an executable of their own.
set(tensor_suites compute/networktest.cpp compute/tensortest.cpp plugins/objectivetest.cpp
    plugins/rivalstest.cpp plugins/spunatest.cpp)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*test.cpp)
list(REMOVE_ITEM suites ${tensor_suites})
add_executable(kindred_tests ${suites} support/desk.cpp support/shell.cpp)
target_link_libraries(kindred_tests PRIVATE test_support bench_support kindred_ui PkgConfig::Exiv2
    ZLIB::ZLIB)
target_compile_options(kindred_tests PRIVATE -O0)
target_precompile_headers(kindred_tests REUSE_FROM test_support)
add_dependencies(kindred_tests product kindred-bench check_device)
list(JOIN CMAKE_PREFIX_PATH : prefix_path)
set_property(SOURCE commands/installtest.cpp PROPERTY COMPILE_DEFINITIONS
    KINDRED_BUILD_DIR="${PROJECT_BINARY_DIR}" KINDRED_CMAKE="${CMAKE_COMMAND}"
    KINDRED_COMPILER="${CMAKE_CXX_COMPILER}" KINDRED_PREFIX_PATH="${prefix_path}")
set_property(SOURCE support/shell.cpp PROPERTY COMPILE_DEFINITIONS
    KINDRED_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# InstallTest builds the example as an outsider would. This puts it under the warnings and linters.
file(CONFIGURE OUTPUT example/plugin.json CONTENT "{}")
add_library(example_plugin OBJECT ${PROJECT_SOURCE_DIR}/examples/plugin/median.cpp)
target_include_directories(example_plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/example)
target_compile_definitions(example_plugin PRIVATE QT_NO_KEYWORDS)
target_link_libraries(example_plugin PRIVATE kindred_compute plugin_headers)
kindred_use_torch(example_plugin)

add_executable(kindred_tensor_tests ${tensor_suites})
target_link_libraries(kindred_tensor_tests
    PRIVATE test_support made_up baselines_method distpu_method rivals_method spuna_method)
kindred_use_torch(kindred_tensor_tests)

include(sanitizers.cmake)

add_test(NAME MakeTinyEncoders
    COMMAND sh -c [[test "$1/made" -nt "$0" || { "${KINDRED_PYTHON:-python3}" "$0" "$1" && touch "$1/made"; }]]
        ${CMAKE_CURRENT_SOURCE_DIR}/support/make_checkpoints.py ${tiny_encoders})
set_tests_properties(MakeTinyEncoders PROPERTIES FIXTURES_SETUP tiny_encoders)

foreach(suite Network Objective Rivals Spuna Tensor)
    add_test(NAME ${suite} COMMAND kindred_tensor_tests ${suite}Test)
endforeach()
add_test(NAME TensorOnAvx2 COMMAND kindred_tensor_tests TensorTest)
set_tests_properties(TensorOnAvx2 PROPERTIES ENVIRONMENT KINDRED_AVX512=0)
add_test(NAME TensorWithoutAmx COMMAND kindred_tensor_tests TensorTest)
set_tests_properties(TensorWithoutAmx PROPERTIES ENVIRONMENT KINDRED_AMX=0)
foreach(suite Audit Cache ChangeTest Choosing ClassifierScores Coco Commands Cut CutWindow Damage
        Download Drift DriftCommand
        DriftWindow Encoder Explore ExportWindow Fixtures Flags Folders Formats Fuzz Groups Handover
        History
        Housekeeping Images ImportedFeatures Install Jobs Kill Labeling LargeJpeg LargePool Limits
        Lists Log Look Manual Methods Metrics Model NetworkCommand NetworkWindow OddFiles OwnLabels
        PatchCommand Patches PatchWindow Path Pipeline Preparation Project Relink Results SafeExport
        ScaleWindow Screening Scripts Session Sharing Siglip Sort SortCommand SortWindow Steering
        Translation Video Watch Window Words)
    add_test(NAME ${suite} COMMAND kindred_tests ${suite}Test)
endforeach()
set_tests_properties(Cache Commands Damage Download DriftCommand Encoder Flags Folders Formats
    Groups Handover Housekeeping Images ImportedFeatures Install Kill Limits Log Look Model
    NetworkCommand NetworkWindow OddFiles OwnLabels PatchCommand PatchWindow Pipeline Preparation
    Relink Results
    SafeExport ScaleWindow Scripts Session Sharing Siglip SortCommand SortWindow Video Watch Words
    PROPERTIES FIXTURES_REQUIRED tiny_encoders)

add_library(false_gpu MODULE support/falsegpu.cpp)
add_test(NAME FaultyGpu COMMAND kindred_tests FaultyGpuTest)
set_tests_properties(FaultyGpu PROPERTIES FIXTURES_REQUIRED tiny_encoders
    ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:false_gpu>
    ENVIRONMENT_MODIFICATION ASAN_OPTIONS=path_list_append:verify_asan_link_order=0)

# It mounts small disks, where nothing else sees them. Without namespaces it reports a skip.
add_test(NAME FullDisk COMMAND sh -c
    [[unshare -Urm true && exec unshare -Urm env KINDRED_OWN_MOUNTS=1 "$0" FullDiskTest || "$0" FullDiskTest]]
    $<TARGET_FILE:kindred_tests>)
set_tests_properties(FullDisk PROPERTIES FIXTURES_REQUIRED tiny_encoders)

# A suite of which only the set-up and clean-up passed shows as skipped. packaging/test lists the
# tests that other suites skip.
get_directory_property(suites TESTS)
set_tests_properties(${suites} PROPERTIES
    SKIP_REGULAR_EXPRESSION "Totals: [0-2] passed, 0 failed, [1-9]")
