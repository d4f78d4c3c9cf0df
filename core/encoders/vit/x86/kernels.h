#pragma once

// The x86 inner loops of PackedLinear. They need AVX2, and use more where there is more.

#include "encoders/vit/x86/packedlinear.h"

namespace kindred::kernels {

/// A CPU with AVX-512 takes this many panels in a tile, and any other takes one.
constexpr std::int64_t kWidePanels = 4;
/// Rows are padded with zeros to a multiple of this many pairs.
constexpr std::int64_t kPairsInStep = 8;

/// All rows of an input, and one or kWidePanels panels of a layer.
struct Strip {
    /// Rows of 2 * pairs values. Up to `tileRows` more are read.
    const std::int16_t* rows = nullptr;
    /// The panels, of `pairs` lines each.
    const PackedLinear::Line* weights = nullptr;
    std::int64_t pairs = 0;
    /// Weights lie in main memory, so as many are fetched from here for the next strip.
    const PackedLinear::Line* upcoming = nullptr;
    const float* rowScales = nullptr;
    const float* columnScales = nullptr;
    const float* bias = nullptr;
    /// Read only where `usesWinograd` or `usesBytes`.
    const std::int32_t* rowTerms = nullptr;
    const std::int32_t* columnTerms = nullptr;
    /// Whether the results are added to what is there.
    bool adds = false;
};

/// AMD's cores have two more vector pipes that add than that multiply. Winograd's inner product
/// uses them: for neighboring pairs, x0 w0 + x1 w1 = (x0 + w1) (x1 + w0) - x0 x1 - w0 w1. The last
/// two terms are summed beforehand, and in integers the result is the same to the bit.
bool usesWinograd(Precision precision);
/// The sum of x0 x1 for each of `terms.size()` rows.
void sumRowTerms(const std::int16_t* rows, std::int64_t pairs, std::span<std::int32_t> terms);
/// The sum of w0 w1 for each of `terms.size()` outputs.
void sumColumnTerms(const PackedLinear::Line* panels, std::int64_t pairs,
                    std::span<std::int32_t> terms);

/// Whether each of a strip's pairs is four bytes in its place: unsigned ones in the rows, and
/// signed ones in the weights. Sums then start from the `columnTerms`.
bool usesBytes(Precision precision);

/// How many rows are multiplied at a time, which is as many as the registers hold sums for.
std::int64_t tileRows(Precision precision);

/// The size of `y` gives the number of rows and panels.
void multiply(const Strip& strip, Precision precision, const Rows& y);

} // namespace kindred::kernels
