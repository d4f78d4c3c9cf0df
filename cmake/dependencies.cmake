# First, since a CUDA build of LibTorch enables that language, whose compiler has no C++23.
find_package(OpenMP REQUIRED)
# TorchConfig warns where this static library is absent, though the target `torch` does not need it.
set(kineto_LIBRARY unused)
find_package(Torch 2.10 REQUIRED)
if(KINDRED_COMPUTE_ONLY)
    return()
endif()

find_package(dnnl CONFIG REQUIRED)
find_package(faiss REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ONNX REQUIRED)
find_package(Qt6 6.8 REQUIRED COMPONENTS Core Gui Network PrintSupport Sql Svg Test Widgets Xml)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Vips REQUIRED IMPORTED_TARGET vips-cpp>=8.18)
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(Heif REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(Exiv2 REQUIRED IMPORTED_TARGET exiv2>=0.28)
find_library(KINDRED_SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)

# Debian's packages keep libraries here, a folder that conda's compiler does not search.
set(multiarch ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

find_path(KINDRED_CSV_INCLUDE_DIR csv.h)
find_library(KINDRED_CSV_LIBRARY csv PATH_SUFFIXES ${multiarch})
if(NOT KINDRED_CSV_INCLUDE_DIR OR NOT KINDRED_CSV_LIBRARY)
    message(FATAL_ERROR "Kindred needs libcsv: install your system's libcsv development package.")
endif()
add_library(libcsv UNKNOWN IMPORTED)
set_target_properties(libcsv PROPERTIES
    IMPORTED_LOCATION ${KINDRED_CSV_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${KINDRED_CSV_INCLUDE_DIR})

set(KINDRED_QCUSTOMPLOT_SOURCE "$ENV{KINDRED_QCUSTOMPLOT_SOURCE}"
    CACHE PATH "A folder with qcustomplot.cpp, to compile in place of an installed library")
if(KINDRED_QCUSTOMPLOT_SOURCE)
    add_library(qcustomplot STATIC
        ${KINDRED_QCUSTOMPLOT_SOURCE}/qcustomplot.cpp ${KINDRED_QCUSTOMPLOT_SOURCE}/qcustomplot.h)
    set_target_properties(qcustomplot PROPERTIES AUTOMOC ON COMPILE_WARNING_AS_ERROR OFF)
    target_include_directories(qcustomplot SYSTEM PUBLIC ${KINDRED_QCUSTOMPLOT_SOURCE})
    target_link_libraries(qcustomplot PUBLIC Qt6::Widgets Qt6::PrintSupport)
    return()
endif()

find_path(KINDRED_QCUSTOMPLOT_INCLUDE_DIR qcustomplot.h)
find_library(KINDRED_QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6
    PATH_SUFFIXES ${multiarch})
if(NOT KINDRED_QCUSTOMPLOT_INCLUDE_DIR OR NOT KINDRED_QCUSTOMPLOT_LIBRARY)
    message(FATAL_ERROR "Kindred needs QCustomPlot 2.1: install its Qt 6 build, or unpack its "
        "source from qcustomplot.com and set KINDRED_QCUSTOMPLOT_SOURCE to that folder.")
endif()
# An installed QCustomPlot may be built on an older Qt. It then crashes if the loader hands it this
# program's copies of Qt's templates in place of its own, so the program exports nothing.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/hidden.map CONTENT "{ local: *; };")
add_library(qcustomplot UNKNOWN IMPORTED)
set_target_properties(qcustomplot PROPERTIES
    IMPORTED_LOCATION ${KINDRED_QCUSTOMPLOT_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${KINDRED_QCUSTOMPLOT_INCLUDE_DIR}
    INTERFACE_COMPILE_DEFINITIONS QCUSTOMPLOT_USE_LIBRARY
    INTERFACE_LINK_OPTIONS LINKER:--version-script=${PROJECT_BINARY_DIR}/hidden.map
    INTERFACE_LINK_LIBRARIES "Qt6::Widgets;Qt6::PrintSupport")
