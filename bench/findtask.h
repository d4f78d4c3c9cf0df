#pragma once

#include "compute/result.h"
#include "dataset/marks.h"

namespace kindred {

/// A Find task cut from a set with class folders.
struct TaskSpec {
    /// An image set, and maybe a folder within it: "cifar10/test".
    QString folder;
    QStringList wanted;
    /// The share of the pool that is wanted.
    double prior = 0;
    qsizetype poolSize = 0;
    qsizetype picks = 0;
    /// Only the first so many images of each class are drawn from, which bounds the embedding.
    qsizetype perClass = 0;
    bool picksInPool = false;
    /// The next so many of each class are held out.
    qsizetype heldOutPerClass = 0;
};

struct FindTask {
    Items pool;
    Items picks;
    /// For the pool, and for the images that are held out.
    Labels truth;
    Items heldOut{};
};

/// Draws the pool and the picks at random.
Result<FindTask> drawTask(const TaskSpec& spec, std::uint64_t seed);

} // namespace kindred
