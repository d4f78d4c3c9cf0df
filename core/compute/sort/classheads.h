#pragma once

#include "compute/sort/classanchors.h"

namespace kindred {

/// A linear score for each class, in standardized units, that is 0 at the class's cut.
struct ClassHeads {
    /// [d, classes], on the device.
    Tensor weight;
    /// [classes, classes], on the heats. It is undefined without patches.
    Tensor onHeats;
    /// [classes].
    Tensor bias;

    /// [rows, classes].
    Tensor scores(const SortSpace& space, const ClassAnchors& anchors) const;
};

/// Lets the pool's own structure improve the anchors, and finds where each class ends.
ClassHeads learnFromPool(const SortInput& input, const SortSpace& space,
                         const ClassAnchors& anchors);

/// Corrects heads wherever they contradict the examples. `scores` are those of the heads.
ClassHeads learnFromAnswers(const SortInput& input, const SortSpace& space,
                            const ClassAnchors& anchors, const ClassHeads& heads,
                            const Tensor& scores);

} // namespace kindred
