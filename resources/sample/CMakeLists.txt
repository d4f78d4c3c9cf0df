find_path(KINDRED_FASHION_MNIST t10k-images-idx3-ubyte.gz
    HINTS ENV KINDRED_FASHION_MNIST
    PATHS ${CMAKE_PREFIX_PATH} /usr
    PATH_SUFFIXES share/datasets/fashion-mnist
    DOC "A folder with Fashion-MNIST's gzipped t10k files, from which the sample is cut")
if(NOT KINDRED_FASHION_MNIST)
    message(WARNING "Kindred will have no sample: set KINDRED_FASHION_MNIST to a folder with "
        "Fashion-MNIST's gzipped t10k files.")
    return()
endif()

add_executable(cutsample cutsample.cpp ${PROJECT_SOURCE_DIR}/bench/corruptions.cpp
    ${PROJECT_SOURCE_DIR}/bench/fashionmnist.cpp)
target_include_directories(cutsample PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cutsample PRIVATE ZLIB::ZLIB)
set_target_properties(cutsample PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
kindred_use_qt(cutsample)

set(sample ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/sample)
set(drift_sample ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/drift-sample)
add_custom_command(OUTPUT ${sample}/CREDIT.txt
    COMMAND cutsample ${KINDRED_FASHION_MNIST} ${sample} ${drift_sample}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/CREDIT.txt ${drift_sample}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/CREDIT.txt ${sample}
    DEPENDS cutsample CREDIT.txt
    COMMENT "Cutting the sample from Fashion-MNIST"
    VERBATIM)
add_custom_target(sample DEPENDS ${sample}/CREDIT.txt)
add_dependencies(product sample)
