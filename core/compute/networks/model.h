#pragma once

#include "compute/device.h"
#include "compute/matrix.h"
#include "compute/result.h"

#include <cstdint>
#include <vector>

namespace kindred {

constexpr double kLayerNormEpsilon = 1e-6;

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

        // The next are for trained networks, inside which a row becomes planes or tokens.
        Planes = 7, ///< Cuts a row into red, green and blue planes of `parts` x `parts`.
        /// A row of weight goes by plane, row and column. The stride is `parts`, and the padding is
        /// half the kernel, of zeros.
        Convolve = 8,
        MaxPool = 9,     ///< Over 3 x 3, at stride 2 with padding 1.
        PlaneMeans = 10, ///< A row with each plane's mean.
        Flatten = 11,    ///< A row again.
        Keep = 12,       ///< Sets a copy of x aside.
        Swap = 13,       ///< Exchanges x with that copy.
        Sum = 14,        ///< x plus that copy.
        Tokens = 15,     ///< Cuts a row into `parts` tokens, on each of which `Linear` then acts.
        LayerNorm = 16,  ///< With `kLayerNormEpsilon`.
        Attention = 17,  ///< With `parts` heads, from a scaled query, key and value side by side.
        Gelu = 18,
        SwiGlu = 19, ///< SiLU of the first half, times the second.
        /// A row with the first token if `parts` is 1, the mean of the others if 2, and both if 3.
        PoolTokens = 20,

        // These three are for scores on a classifier.
        LogSumExp = 21, ///< One value: ln of the sum of exp(x).
        Length = 22,    ///< One value: the row's Euclidean length.
        /// Keeps the `parts` highest values and any that equal them, sets the others to 0, and
        /// multiplies by exp(the sum before / the sum after).
        Sharpen = 23,
    };

    Kind kind = Kind::Linear;
    int parts = 1;
    /// outputs x inputs.
    Matrix weight{};
    /// 1 x outputs.
    Matrix bias{};

    bool operator==(const Layer&) const = default;
};

/// A trained model as data: layers that take an image's features, or a network's input, to
/// one logit.
using Model = std::vector<Layer>;

/// The layers' output for each row of `features`.
Result<Matrix> applyModel(const Model& model, const Matrix& features, Device device);

/// How many rows of `width` values to give a model at a time, so that its memory stays bounded.
std::int64_t rowsAtOnce(std::int64_t width, Device device);

} // namespace kindred
