#pragma once

// The bf16 inner loops for CPUs with Intel's matrix units, whose tiles have 16 rows of 32 values.

#include "encoders/vit/x86/packedlinear.h"

namespace kindred::amx {

/// Rows are read this many at a time, and each is padded with zeros to a multiple of so many pairs.
constexpr std::int64_t kTile = 16;
/// A step multiplies two tiles by two, which takes all eight registers.
constexpr std::int64_t kBlock = 2 * kTile;

/// An input lies tile by tile, so that a step reads from one place. A row has 32 values here, and
/// 32 more in each following tile.
constexpr std::int64_t startOfRow(std::int64_t row, std::int64_t pairs)
{
    return row / kTile * kTile * 2 * pairs + row % kTile * kBlock;
}

struct Product {
    const std::int16_t* rows = nullptr;
    const float* rowScales = nullptr;
    /// A panel of `pairs` lines for each 16 outputs.
    const PackedLinear::Line* weights = nullptr;
    std::int64_t pairs = 0;
    const float* bias = nullptr;
    PackedLinear::Finish finish = PackedLinear::Finish::Store;
    /// The weights of the product that follows, whose start is fetched meanwhile.
    const PackedLinear::Line* next = nullptr;
    /// Where GELU's results go in place of `y`, if anywhere: as padded rows for another product.
    std::int16_t* narrowed = nullptr;
    /// The scales are all 1 and the bias 0, so that sums can be stored as they are.
    bool plain = false;
};

void multiply(const Product& product, const Rows& y);

// Each of these writes a padded row.

void narrow(std::span<const float> row, std::int16_t* out);

/// Layer normalization, of a multiple of `kBlock` values.
void normalize(std::span<const float> row, const float* weight, const float* bias, float epsilon,
               std::int16_t* out);

/// The softmax of `scores` times some number, which it returns.
float softmax(std::span<const float> scores, std::int16_t* out);

} // namespace kindred::amx
