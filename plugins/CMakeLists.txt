kindred_add_plugin(baselines
    ENTRY baselines/plugin.cpp
    SOURCES baselines/baselines.cpp baselines/classifierscores.cpp)
kindred_add_plugin(distpu
    ENTRY distpu/plugin.cpp
    SOURCES distpu/anchored.cpp distpu/bags.cpp distpu/distpu.cpp distpu/endtoend.cpp
        distpu/negatives.cpp distpu/objective.cpp distpu/paper.cpp)
kindred_add_plugin(rivals
    ENTRY rivals/plugin.cpp
    SOURCES rivals/lagam.cpp rivals/risks.cpp rivals/rivals.cpp rivals/selfpu.cpp rivals/staged.cpp
        rivals/vpu.cpp)
kindred_add_plugin(similarity
    ENTRY similarity/plugin.cpp
    SOURCES similarity/similarity.cpp)
kindred_add_plugin(spuna
    ENTRY spuna/plugin.cpp
    SOURCES spuna/bank.cpp spuna/distill.cpp spuna/expansion.cpp spuna/pace.cpp spuna/spuna.cpp)
