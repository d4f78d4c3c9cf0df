#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace kindred {

/// Every image is squashed to a square of this many pixels.
constexpr int kEncoderInputSize = 224;

/// Without an encoder, an image's features are a sketch on a square of this many pixels.
constexpr int kSketchSize = 16;

enum class VitFamily : std::uint8_t { Vit, Dinov2 };

enum class Pooling : std::uint8_t { ClassToken, PatchMean, Both };

/// A vision transformer's shape, and which of its outputs are the features.
struct VitConfig {
    VitFamily family = VitFamily::Dinov2;
    int width = 0;
    int depth = 0;
    int heads = 0;
    int patchSize = 0;
    double normEpsilon = 0;
    /// Features are read after this block, counted from 1. The final norm follows only the last.
    int block = 0;
    Pooling pooling = Pooling::Both;
    /// So many blocks, up to `block`, are fine-tuned. The tokens that enter them are an output too.
    int tuned = 0;

    /// The features are this many vectors of `width` values, side by side.
    int parts() const { return pooling == Pooling::Both ? 2 : 1; }
    int featureSize() const { return parts() * width; }
    int tokens() const
    {
        return 1 + kEncoderInputSize / patchSize * (kEncoderInputSize / patchSize);
    }
};

/// A tensor as a safetensors file holds it. The bytes belong to the caller.
struct StoredTensor {
    std::string type;
    std::vector<std::int64_t> shape;
    std::span<const std::byte> bytes;
};

/// A checkpoint's tensors under the names that transformers gives them.
using Weights = std::map<std::string, StoredTensor>;

} // namespace kindred
