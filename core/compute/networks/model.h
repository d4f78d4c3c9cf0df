#pragma once

#include "compute/device.h"
#include "compute/matrix.h"
#include "compute/result.h"

#include <cstdint>
#include <vector>

namespace kindred {

struct Layer {
    /// The values are stored in projects.
    enum class Kind : std::uint8_t {
        Normalize = 0, ///< Cuts a row into `parts` equal parts and scales each to length 1.
        Add = 1,       ///< x + bias.
        Linear = 2,    ///< x weight' + bias.
        Scale = 3,     ///< x times the one row of weight.
        Relu = 4,      ///< max(x, 0).
        Append = 5,    ///< x, followed by x weight' + bias.
        /// The rows of weight are banks of points, whose sizes are in bias. For each bank in turn,
        /// the distances to its `parts` nearest, in order. A smaller bank repeats its farthest.
        Distances = 6,
    };

    Kind kind = Kind::Linear;
    int parts = 1;
    /// outputs x inputs.
    Matrix weight{};
    /// 1 x outputs.
    Matrix bias{};

    bool operator==(const Layer&) const = default;
};

/// A trained model as data: layers that take an image's features to one logit.
using Model = std::vector<Layer>;

/// The layers' output for each row of `features`.
Result<Matrix> applyModel(const Model& model, const Matrix& features, Device device);

} // namespace kindred
