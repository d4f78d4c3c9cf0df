#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kindred {

/// Every image is squashed to a square of this many pixels.
constexpr int kEncoderInputSize = 224;

/// Without an encoder, an image's features are a sketch on a square of this many pixels.
constexpr int kSketchSize = 16;

enum class VitFamily : std::uint8_t { Vit, Dinov2, Siglip };

/// SigLIP has no class token. The token that its head pools from the patches stands in for one.
enum class Pooling : std::uint8_t { ClassToken, PatchMean, Both };

/// What is subtracted from red, green and blue in [0, 1], and what they are then divided by.
struct Normalization {
    std::array<float, 3> mean{};
    std::array<float, 3> deviation{};

    static Normalization usualFor(VitFamily family)
    {
        return family == VitFamily::Dinov2
                   ? Normalization{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}}
                   : Normalization{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};
    }
    bool operator==(const Normalization&) const = default;
};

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
    /// Empty where it is the usual one for the family.
    std::optional<Normalization> normalization{};
    /// Whether the patches are an output too. They are not where blocks are fine-tuned.
    bool patches = false;

    /// The features are this many vectors of `width` values, side by side.
    int parts() const { return pooling == Pooling::Both ? 2 : 1; }
    int featureSize() const { return parts() * width; }
    int patchesAcross() const { return kEncoderInputSize / patchSize; }
    int classTokens() const { return family == VitFamily::Siglip ? 0 : 1; }
    int tokens() const { return classTokens() + patchesAcross() * patchesAcross(); }
    /// The block after which patches are read. The last block skips them if only the class token is
    /// wanted of it.
    int patchBlock() const
    {
        return pooling == Pooling::ClassToken ? block - classTokens() : block;
    }
    /// The block after which all tokens are an output, or -1.
    int keptBlock() const
    {
        if (tuned > 0) {
            return block - tuned;
        }
        return patches ? patchBlock() : -1;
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
