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
        <QObject> <QRegularExpression> <QSet> <QThreadPool> <QTimer> <QVariant> <expected> <mutex>
        <ranges> <stop_token>)
endif()

# What a plugin's entry file sees besides the mathematics.
if(NOT KINDRED_COMPUTE_ONLY)
    add_library(plugin_headers INTERFACE)
    target_include_directories(plugin_headers INTERFACE ${PROJECT_BINARY_DIR}/include/kindred_methods)
    target_link_libraries(plugin_headers INTERFACE Qt6::Core)
endif()

function(kindred_use_qt target)
    target_link_libraries(${target} PRIVATE qt_headers)
    target_precompile_headers(${target} REUSE_FROM qt_headers)
endfunction()

# Sets `variable` to the source files in `folder` and below it.
function(kindred_sources variable folder)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp)
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Lets `target` and those that link it include the headers in `folder` as "NAME/header.h". The
# include path holds a link to that folder alone, so an include from any other fails to compile.
function(kindred_export_headers target folder name)
    set(link ${PROJECT_BINARY_DIR}/include/${target}/${name})
    cmake_path(GET link PARENT_PATH parent)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${folder} ${link} SYMBOLIC)
    target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/include/${target})
endfunction()

# kindred_add_room(NAME USES rooms... [LIBRARIES targets...]) builds core/NAME as kindred_NAME.
function(kindred_add_room name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
    kindred_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    list(FILTER sources EXCLUDE REGEX /platform/native/)
    add_library(kindred_${name} STATIC ${sources})
    kindred_export_headers(kindred_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${name})
    list(TRANSFORM arg_USES PREPEND kindred_)
    target_link_libraries(kindred_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
    kindred_use_qt(kindred_${name})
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
    target_link_libraries(${name} PRIVATE ${name}_method plugin_headers)
    set_target_properties(${name} PROPERTIES
        AUTOMOC ON INSTALL_RPATH "$ORIGIN/../.."
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${KINDRED_PLUGIN_DIR})
    install(TARGETS ${name} LIBRARY DESTINATION ${KINDRED_PLUGIN_DIR})
    add_dependencies(product ${name})
endfunction()
