#pragma once

#include "compute/result.h"

#include <QStringList>

namespace kindred {

/// A ready-made task on the bundled Fashion-MNIST images.
struct Sample {
    QString root;
    /// The class folder that is wanted.
    QString wanted;
    QStringList picks;
};

Result<Sample> bundledSample();

} // namespace kindred
