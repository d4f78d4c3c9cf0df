# LibTorch's headers take longer to compile than all the code that uses them, so they are compiled
# once for every target that calls kindred_use_torch.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
add_library(torch_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(torch_headers PRIVATE torch OpenMP::OpenMP_CXX)
target_precompile_headers(torch_headers PRIVATE <ATen/ATen.h> <format> <random>)

function(kindred_use_torch target)
    target_link_libraries(${target} PRIVATE torch OpenMP::OpenMP_CXX)
    target_precompile_headers(${target} REUSE_FROM torch_headers)
    set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
endfunction()

# The same for Qt's. Its keyword macros are off, since LibTorch's headers break on `slots`.
if(NOT KINDRED_COMPUTE_ONLY)
    add_library(qt_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(qt_headers PUBLIC Qt6::Gui)
    target_compile_definitions(qt_headers PUBLIC QT_NO_KEYWORDS)
    # libvips asks for this, and a precompiled header must match its users.
    target_compile_options(qt_headers PUBLIC -pthread)
    target_precompile_headers(qt_headers PRIVATE
        <QDateTime> <QDir> <QHash> <QImage> <QJsonArray> <QJsonDocument> <QJsonObject> <QMap>
        <QObject> <QThreadPool> <QTimer> <QVariant> <expected> <mutex> <stop_token>)
endif()

function(kindred_use_qt target)
    target_link_libraries(${target} PRIVATE qt_headers)
    target_precompile_headers(${target} REUSE_FROM qt_headers)
endfunction()

# kindred_add_plugin(NAME ENTRY file SOURCES files...)
# SOURCES are the Qt-free mathematics, built as NAME_method. ENTRY makes a Qt plugin of it.
function(kindred_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" ENTRY SOURCES)
    add_library(${name}_method STATIC ${arg_SOURCES})
    target_include_directories(${name}_method PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
    target_link_libraries(${name}_method PUBLIC kindred_compute)
    kindred_use_torch(${name}_method)
    if(KINDRED_COMPUTE_ONLY)
        return()
    endif()

    set(metadata ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(CONFIGURE OUTPUT ${metadata}/plugin.json CONTENT [[{"libtorch": "@Torch_VERSION@"}]])
    add_library(${name} MODULE ${arg_ENTRY})
    target_include_directories(${name} PRIVATE ${metadata})
    target_link_libraries(${name} PRIVATE ${name}_method Qt6::Core)
    set_target_properties(${name} PROPERTIES
        AUTOMOC ON INSTALL_RPATH "$ORIGIN/../.."
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${KINDRED_PLUGIN_DIR})
    install(TARGETS ${name} LIBRARY DESTINATION ${KINDRED_PLUGIN_DIR})
    add_dependencies(product ${name})
endfunction()
