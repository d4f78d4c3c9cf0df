#pragma once

#include "compute/device.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// `count` rows of `size` floats that start `stride` floats apart. The memory is the caller's.
struct Rows {
    float* data = nullptr;
    std::int64_t count = 0;
    std::int64_t size = 0;
    std::int64_t stride = 0;

    std::span<float> operator[](std::int64_t row) const
    {
        return {data + row * stride, static_cast<std::size_t>(size)};
    }
};

/// y = x W' + b with 16-bit factors, which x86 CPUs multiply twice as fast as floats. The weights
/// are packed once. Sums and results keep 32 bits, which LibTorch's bf16 results do not.
///
/// For int16, each row of x and of W is scaled to a length of 32,000 and rounded. By Cauchy-Schwarz
/// no sum can then overflow 32 bits, and a row's relative error is at most sqrt(inputs) / 64,000.
/// It needs no calibration, and a row's result does not depend on the other rows.
class PackedLinear {
public:
    /// What happens to each result on its way into y.
    enum class Finish : std::uint8_t { Store, Gelu, Add };

    /// The number of outputs must be a multiple of this.
    static constexpr std::int64_t kPanel = 16;

    /// Whether this CPU has the instructions for `precision`.
    static bool supports(Precision precision);

    /// `bias` has a value for each output. `weight` has a row for each, or fewer: the rest are 0.
    PackedLinear(const Rows& weight, std::span<const float> bias, Precision precision);

    /// `x` is rows x inputs and `y` rows x outputs. Runs on the calling thread; any number of
    /// threads may call it at once.
    void apply(const Rows& x, const Rows& y, Finish finish) const;

    /// Two neighbouring inputs' weights for each of kPanel outputs: one cache line.
    struct alignas(64) Line {
        std::array<std::int16_t, 2 * kPanel> weights;
    };

private:
    Precision m_precision;
    std::int64_t m_outputs;
    std::int64_t m_inputs;
    std::int64_t m_pairs;
    /// [outputs / kPanel][pairs]: the order in which the kernel reads.
    std::vector<Line> m_panels;
    std::vector<float> m_scales;
    std::vector<float> m_bias;
};

} // namespace kindred
