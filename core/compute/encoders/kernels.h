#pragma once

// The x86 inner loops of PackedLinear. They need AVX2, and use more where there is more.

#include "compute/encoders/packedlinear.h"

namespace kindred::kernels {

/// Six rows of sums fill AVX2's registers at one panel, and AVX-512's at four.
constexpr std::int64_t kTileRows = 6;
constexpr std::int64_t kWidePanels = 4;
/// Rows are padded with zeros to a multiple of this many pairs.
constexpr std::int64_t kUnroll = 4;
/// So 32 tiles, which an image has at the least, fetch as much as each of them reads.
constexpr std::int64_t kFetchedPerLine = 2;

struct Tile {
    /// kTileRows rows of 2 * pairs values.
    const std::int16_t* rows = nullptr;
    /// `panels` panels of `pairs` lines, one after the other.
    const PackedLinear::Line* weights = nullptr;
    std::int64_t panels = 1;
    std::int64_t pairs = 0;
    /// `kFetchedPerLine` bytes for each line are fetched from here, for a later tile.
    const char* upcoming = nullptr;
};

/// A tile's sums: 32-bit integers for int16, and the bits of floats for bf16.
struct alignas(64) Sums {
    std::array<std::array<std::int32_t, kWidePanels * PackedLinear::kPanel>, kTileRows> rows;
};

/// Whether this CPU has AVX-512, and so can take kWidePanels panels in a tile. Any can take one.
/// KINDRED_AVX512=0 makes it false, to test the narrow path.
bool hasWideTiles();
bool hasBf16();

void multiply(const Tile& tile, Precision precision, Sums& out);

} // namespace kindred::kernels
