kindred_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(kindred_encoders SHARED ${sources})
kindred_export_headers(kindred_encoders ${CMAKE_CURRENT_SOURCE_DIR} encoders)
target_link_libraries(kindred_encoders PUBLIC kindred_compute PRIVATE kindred_native)
kindred_use_torch(kindred_encoders)

# A build of the mathematics alone may lack oneDNN. Its int8 is then no faster than int16.
if(TARGET DNNL::dnnl)
    target_link_libraries(kindred_encoders PRIVATE DNNL::dnnl)
    set_property(SOURCE vit/x86/bytematrix.cpp PROPERTY COMPILE_DEFINITIONS KINDRED_HAS_ONEDNN)
endif()

# Each kernel is compiled by itself, so that no other code changes what is inlined into it.
kindred_sources(kernels ${CMAKE_CURRENT_SOURCE_DIR}/vit/x86)
set_source_files_properties(${kernels}
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
# Or its square roots are not vectorized.
set_source_files_properties(vit/x86/rowmath.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
