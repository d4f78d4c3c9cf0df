#pragma once

#include "encoders/vit/vitlayers.h"
#include "encoders/vit/x86/packedlinear.h"

namespace kindred {

/// The forward pass of `VitNetwork` for one image on one x86 core, in `PackedLinear`. It reads each
/// weight once, works on one head or one part of the hidden layer at a time so that the rest stays
/// in cache, and allocates nothing after a thread's first image.
class PackedVit {
public:
    /// Whether it can run such a network on this CPU.
    static bool supports(const VitConfig& config, Precision precision);

    PackedVit(const VitConfig& config, VitLayers layers, Precision precision);

    /// `pixels` is 224 x 224 x 3 bytes. The result is a row of `VitNetwork`'s, and lasts until this
    /// thread's next call. Any number of threads may call it at once.
    std::span<const float> operator()(const std::uint8_t* pixels) const;

private:
    struct Scratch;

    struct Head {
        PackedLinear query;
        PackedLinear keyValue;
    };

    /// Some of the hidden layer's units. `gates` is empty unless the block is gated.
    struct Part {
        std::int64_t units = 0;
        PackedLinear gates;
        PackedLinear expand;
        PackedLinear contract;
    };

    struct Block {
        Affine attentionNorm;
        std::vector<Head> heads;
        PackedLinear projection;
        Affine mlpNorm;
        std::vector<Part> parts;
    };

    Block packed(VitLayers::Block layers) const;
    Rows tokens(const std::uint8_t* pixels, Scratch& scratch) const;
    void normalize(const Rows& x, const Affine& norm, Scratch& scratch) const;
    /// Only the first `queries` tokens get their result.
    void attend(const Block& block, const Rows& x, std::int64_t queries, Scratch& scratch) const;
    void feedForward(const Block& block, const Rows& x, Scratch& scratch) const;
    void pool(const Rows& x, std::span<float> features) const;

    VitConfig m_config;
    Precision m_precision;
    /// For the pixels and for attention, which 8 bits would spoil.
    Precision m_widePrecision;
    PackedLinear m_patches;
    Matrix m_classToken;
    Matrix m_positions;
    std::vector<Block> m_blocks;
    Affine m_finalNorm;
};

} // namespace kindred
