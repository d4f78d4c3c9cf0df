#pragma once

#include "compute/device.h"
#include "encoders/vit/x86/bytematrix.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// One cache line of 16-bit values.
struct alignas(64) NarrowLine {
    std::array<std::int16_t, 32> values;
};

/// A layer's input in 16 or 8 bits. Its memory is used again for the next.
///
/// For int16, each row is scaled to a length of 32,000 and rounded, as is each row of the weights.
/// By Cauchy-Schwarz no sum can then overflow 32 bits. A row is made up to half as long if a value
/// might exceed 16,000, so that the sum of two fits 16 bits. Its relative error is at most
/// sqrt(inputs) / 32,000. It needs no calibration, and a row's result does not depend on the
/// others.
///
/// For int8, see `bytemath::narrow`. A CPU without VNNI holds the same values in 16 bits.
class NarrowRows {
public:
    /// Makes room. Every row is then to be `set`.
    void shape(std::int64_t count, std::int64_t size, Precision precision);
    /// The rows from `first` on become `rows`.
    void set(std::int64_t first, const Rows& rows);

    void assign(const Rows& rows, Precision precision);
    /// Takes the layer normalization of `rows`.
    void assignNormalized(const Rows& rows, const float* weight, const float* bias, float epsilon,
                          Precision precision);
    /// Takes the softmax of the first `count` of each row's scores, which are all overwritten.
    /// They number a multiple of 16.
    void assignSoftmax(const Rows& scores, std::int64_t count, Precision precision);

private:
    friend class PackedLinear;

    const std::int16_t* first() const { return m_lines.front().values.data(); }
    std::int16_t* values(std::int64_t row);
    const std::uint8_t* bytes() const { return reinterpret_cast<const std::uint8_t*>(first()); }

    /// For AMX.
    bool m_tiled = false;
    Precision m_precision = Precision::Int16;
    std::int64_t m_count = 0;
    std::int64_t m_pairs = 0;
    std::vector<NarrowLine> m_lines;
    /// What restores each row.
    std::vector<float> m_scales;
    /// For Winograd's inner product.
    std::vector<std::int32_t> m_terms;
    RowBuffer m_normalized;
};

/// y = x W' + b with 16-bit or 8-bit factors, which x86 CPUs multiply two or four times as fast as
/// floats. Sums and results keep 32 bits, which LibTorch's bf16 results do not.
class PackedLinear {
public:
    /// What happens to each result on its way into y.
    enum class Finish : std::uint8_t { Store, Gelu, Add };

    /// Outputs come in multiples of this. Those past the weights' rows are 0.
    static constexpr std::int64_t kPanel = 16;

    /// Whether this CPU has the instructions for `precision`.
    static bool supports(Precision precision);
    /// Whether it has matrix units for it, which are several times as fast.
    static bool usesAmx(Precision precision);
    /// Whether oneDNN does the products.
    static bool usesLibrary(Precision precision);

    /// `weight` has a row for each output, and `bias` a value for each, or none. A layer's memory
    /// is used again.
    void pack(const Rows& weight, std::span<const float> bias, Precision precision);
    /// The same without a bias, from a row for each input and a multiple of `kPanel` columns, in 16
    /// bits.
    void packTransposed(const Rows& weight, Precision precision);

    std::int64_t outputs() const { return std::ssize(m_bias); }

    /// `y` takes the `outputs()` of the first rows of `x`. Meanwhile the start of `next` is fetched
    /// from memory. Runs on the calling thread; any number of threads may call it at once.
    void apply(const NarrowRows& x, const Rows& y, Finish finish,
               const PackedLinear* next = nullptr) const;

    /// The same with GELU, for results that only another layer reads. `room` has their shape.
    void activate(const NarrowRows& x, const Rows& room, NarrowRows& y,
                  const PackedLinear* next) const;

    /// Two neighboring inputs' weights for each of kPanel outputs.
    using Line = NarrowLine;

private:
    void shape(std::int64_t outputs, std::int64_t inputs, Precision precision);
    void placeRow(std::int64_t output, const void* row);
    void packBytes(const Rows& weight);
    void sumTerms();
    void restore(const NarrowRows& x, std::int64_t top, const Rows& sums, const Rows& y,
                 bool adds) const;
    void applyPanels(const NarrowRows& x, const Rows& y, bool adds, const PackedLinear* next) const;
    void checkShapes(const NarrowRows& x, const Rows& y) const;

    Precision m_precision = Precision::Int16;
    bool m_biased = false;
    std::int64_t m_units = 0;
    std::int64_t m_pairs = 0;
    /// [outputs / kPanel][pairs]: the order in which the kernel reads.
    std::vector<Line> m_panels;
    /// In place of the panels, where `usesLibrary`.
    std::unique_ptr<const ByteMatrix> m_bytes;
    std::vector<float> m_scales;
    std::vector<float> m_bias;
    std::vector<std::int32_t> m_terms;
    std::vector<std::int16_t> m_rows;
};

} // namespace kindred
