set(packaging ${PROJECT_SOURCE_DIR}/packaging)

set_target_properties(kindred kindred-bench
    PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/kindred")
set_target_properties(kindred_compute kindred_encoders PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS kindred RUNTIME DESTINATION bin)
if(KINDRED_BENCHMARKS)
    install(TARGETS kindred-bench RUNTIME DESTINATION bin)
endif()
install(TARGETS kindred_compute kindred_encoders LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${KINDRED_DATA_DIR}/ DESTINATION ${KINDRED_DATA_DIR})
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/kindred)
install(DIRECTORY docs examples DESTINATION share/doc/kindred)

# FFmpeg cannot share the package's environment, so it goes along with the libraries that it loads.
set(KINDRED_FFMPEG_PREFIX "" CACHE PATH "A conda environment whose FFmpeg is installed with Kindred")
if(KINDRED_FFMPEG_PREFIX)
    set(programs ${KINDRED_FFMPEG_PREFIX}/bin/ffmpeg ${KINDRED_FFMPEG_PREFIX}/bin/ffprobe)
    install(PROGRAMS ${programs} DESTINATION libexec/kindred/ffmpeg/bin)
    execute_process(COMMAND ldd ${programs} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "=> [^\n]+ \\(0x" found "${listing}")
    list(TRANSFORM found REPLACE "^=> | \\(0x$" "")
    list(REMOVE_DUPLICATES found)
    foreach(library IN LISTS found)
        cmake_path(IS_PREFIX KINDRED_FFMPEG_PREFIX ${library} NORMALIZE own)
        if(own)
            cmake_path(GET library FILENAME name)
            file(REAL_PATH ${library} real)
            install(FILES ${real} DESTINATION libexec/kindred/ffmpeg/lib RENAME ${name})
        endif()
    endforeach()
    # Conda keeps each package's licences where it unpacked it.
    file(GLOB records ${KINDRED_FFMPEG_PREFIX}/conda-meta/*.json)
    foreach(record IN LISTS records)
        file(READ ${record} json)
        string(JSON unpacked GET "${json}" extracted_package_dir)
        cmake_path(GET record STEM LAST_ONLY package)
        install(DIRECTORY ${unpacked}/info/licenses/
            DESTINATION share/doc/kindred/third-party/with-ffmpeg/${package} OPTIONAL)
    endforeach()
endif()

# Libraries that were unpacked for the build are on no other machine, so they go along.
if(KINDRED_UNPACKED_PREFIX)
    set(unpacked ${KINDRED_UNPACKED_PREFIX}/lib/${multiarch})
    file(GLOB libraries ${unpacked}/libQCustomPlotQt6.so.* ${unpacked}/libcsv.so.*)
    install(FILES ${libraries} DESTINATION lib/kindred)
    foreach(package libqcustomplot2.1-qt6 libcsv3 dataset-fashion-mnist)
        install(FILES ${KINDRED_UNPACKED_PREFIX}/share/doc/${package}/copyright
            DESTINATION share/doc/kindred/third-party RENAME ${package}.txt OPTIONAL)
    endforeach()
endif()

# A menu does not know a conda environment's PATH, so the entry names the program in full.
install(CODE "configure_file([[${packaging}/desktop/kindred.desktop.in]]
    [[${PROJECT_BINARY_DIR}/kindred.desktop]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/kindred.desktop DESTINATION share/applications)
install(FILES resources/icons/kindred.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${packaging}/desktop/kindred.xml DESTINATION share/mime/packages)
install(PROGRAMS ${packaging}/kindred-slurm DESTINATION bin)
install(FILES ${packaging}/shell/kindred.1 DESTINATION share/man/man1)
install(FILES ${packaging}/shell/kindred.bash
    DESTINATION share/bash-completion/completions RENAME kindred)
install(FILES ${packaging}/shell/kindred.zsh DESTINATION share/zsh/site-functions RENAME _kindred)

# These headers are the plugin interface. Every other one may change in any release.
foreach(header
        compute/blocks.h compute/device.h compute/features.h compute/label.h compute/matrix.h
        compute/result.h compute/tensors.h
        compute/methods/method.h compute/methods/networkwork.h compute/methods/options.h
        compute/methods/optionrules.h compute/methods/steering.h compute/neighbors/search.h
        compute/neighbors/neighbors.h compute/networks/layers.h compute/networks/model.h
        compute/priors/prior.h compute/training/adam.h compute/training/contrast.h
        compute/training/featurespace.h compute/training/heads.h compute/training/narrow.h
        compute/training/sampler.h methods/methodplugin.h)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES core/${header} DESTINATION include/kindred/${folder})
endforeach()

include(CMakePackageConfigHelpers)
configure_file(cmake/KindredConfig.cmake.in KindredConfig.cmake @ONLY)
write_basic_package_version_file(KindredConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/KindredConfig.cmake
    ${PROJECT_BINARY_DIR}/KindredConfigVersion.cmake DESTINATION lib/cmake/Kindred)
