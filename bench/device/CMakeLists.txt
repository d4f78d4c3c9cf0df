add_library(made_up STATIC EXCLUDE_FROM_ALL madeup.cpp)
target_include_directories(made_up PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(made_up PUBLIC kindred_encoders)
kindred_use_torch(made_up)

add_executable(check_device EXCLUDE_FROM_ALL checkdevice.cpp)
target_link_libraries(check_device PRIVATE made_up distpu_method rivals_method spuna_method)
# The precompiled header was made for libraries.
target_compile_options(check_device PRIVATE -fPIC)
kindred_use_torch(check_device)
