#pragma once

// The compact form in which patches are cached. Each patch is scaled to length 1. What is left of
// it after the tile's mean is divided by a scale for its channel and one for the patch, and is
// rounded to a few levels. So an odd patch keeps its whole direction, which it would lose along the
// pool's main axes. `models/onnxpatches.cpp` repeats this rounding.

#include "compute/patches/tilegrid.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// The patches that an encoder gives for one tile: `side` x `side` vectors of `width` values.
struct PatchShape {
    int side = 0;
    int width = 0;

    /// For an encoder's tokens. It leaves out their last few channels if a code would otherwise
    /// take an image past 40 kB in the cache.
    static PatchShape of(int side, int tokenWidth);

    int count() const { return side * side; }
    /// For each value: the most, up to 3, that a code has room for.
    int bits() const;
    /// The distance between two levels, for a value whose deviation is 1.
    float step() const;
    /// Of one tile's code.
    std::size_t bytes() const;

    bool operator==(const PatchShape&) const = default;
};

/// `tokens` is [count, width or more]. `grid` is that of the picture which the tile is cut from.
std::vector<std::byte> encodePatches(std::span<const float> tokens, PatchShape shape,
                                     TileGrid grid);

TileGrid gridIn(const std::byte* code);

/// Fills `values` [width] with one patch.
void decodePatch(const std::byte* code, PatchShape shape, int patch, std::span<float> values);

/// Fills `products` [heads, count] with each patch's product with each of `directions`
/// [heads, width]. It reads the code as it is, which takes a fraction of the time of decoding.
void projectPatches(const std::byte* code, PatchShape shape, std::span<const float> directions,
                    std::span<float> products);

} // namespace kindred
