kindred_add_plugin(distpu
    ENTRY distpu/plugin.cpp
    SOURCES distpu/anchored.cpp distpu/distpu.cpp distpu/objective.cpp distpu/paper.cpp)
kindred_add_plugin(similarity
    ENTRY similarity/plugin.cpp
    SOURCES similarity/similarity.cpp)
