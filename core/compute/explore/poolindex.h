#pragma once

#include "compute/device.h"
#include "compute/explore/layout.h"
#include "compute/features.h"

#include <memory>

namespace kindred {

class FeatureSpace;

/// All that can be worked out from a pool before there is a label. It never changes, so any thread
/// may read it.
struct PoolIndex {
    /// The encoder's, a row for each image.
    Features features;
    /// Of the rows that methods learn from, with their neighbors kept, for `TrainingInput::space`.
    std::shared_ptr<const FeatureSpace> space;
    /// Short rows of length 1, whose products say how alike two images are.
    Features points;
    /// Among the rows of `space`.
    NeighborGraph graph;

    /// The eigenvectors [d, d] and eigenvalues [d, 1] of `space`, for `restore`.
    Matrix axes{};
    Matrix variances{};

    /// Needs two rows or more. A row is `parts` feature vectors side by side.
    static Result<PoolIndex> create(const Features& features, int parts, Device device,
                                    const std::stop_token& stop);

    /// Completes an index that has all but its `space`, as `create` gave it for the same features.
    static Result<PoolIndex> restore(PoolIndex stored, int parts, Device device,
                                     const std::stop_token& stop);

    /// Frees what only speeds up Find, which is most of the memory.
    void lighten();

    /// The points of other images, from the encoder's features.
    Result<Matrix> pointsOf(const Matrix& others) const;
};

} // namespace kindred
