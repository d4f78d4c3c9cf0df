#pragma once

// The x86 inner loops of PackedLinear. Each needs the instructions that its format does.

#include "compute/encoders/packedlinear.h"

namespace kindred::kernels {

/// Six rows of sums fill AVX2's registers at one panel, and AVX-512's at four.
constexpr std::int64_t kTileRows = 6;
constexpr std::int64_t kWidePanels = 4;
/// Rows are padded with zeros to a multiple of this many pairs.
constexpr std::int64_t kUnroll = 4;

/// Writes `row` in 16 bits, and returns the factor that restores it.
float narrow(std::span<const float> row, Precision precision, std::int16_t* out);

struct Tile {
    /// kTileRows rows of 2 * pairs values.
    const std::int16_t* rows = nullptr;
    /// `panels` panels of `pairs` lines, one after the other.
    const PackedLinear::Line* weights = nullptr;
    std::int64_t panels = 1;
    std::int64_t pairs = 0;
    /// Eight bytes for each line are fetched from here, for a later tile.
    const char* upcoming = nullptr;
};

/// Where a tile's results go, and what restores their scale.
struct Target {
    float* y = nullptr;
    std::int64_t stride = 0;
    /// One for each row that is wanted.
    std::span<const float> rowScales;
    const float* columnScales = nullptr;
    const float* bias = nullptr;
    PackedLinear::Finish finish = PackedLinear::Finish::Store;
};

/// Whether this CPU can take kWidePanels panels in a tile. Any can take one.
bool hasWideTiles();

void multiply(const Tile& tile, Precision precision, const Target& target);

} // namespace kindred::kernels
