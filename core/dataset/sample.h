#pragma once

#include "compute/methods/method.h"
#include "dataset/truth.h"

namespace kindred {

/// A ready-made task on the bundled Fashion-MNIST images: to find sandals, or to find the images
/// that a failing camera has spoilt.
struct Sample {
    /// Holds all its images.
    QString root;
    QString pool;
    /// Find's picks, or the one folder of Drift's reference.
    QStringList examples;
    TruthSource truth;
};

Result<Sample> bundledSample(Task task);

} // namespace kindred
