#pragma once

#include "encoders/vit/x86/rows.h"

#include <memory>

namespace kindred {

/// A layer's weights in int8, in the layout that oneDNN multiplies fastest on this CPU.
class ByteMatrix {
public:
    /// Whether this CPU sums products of bytes in 32 bits, with VNNI or AMX. On any other, oneDNN's
    /// sums would saturate.
    static bool isSupported();

    /// `weights` has a row of `inputs` values for each output.
    ByteMatrix(std::span<const std::int8_t> weights, std::int64_t inputs);
    ByteMatrix(const ByteMatrix&) = delete;
    ByteMatrix& operator=(const ByteMatrix&) = delete;
    ~ByteMatrix();

    /// `x` has a row of inputs for each row of `sums`, whose floats take the bits of int32 sums.
    /// Any number of threads may call it at once.
    void multiply(const std::uint8_t* x, const Rows& sums) const;

private:
    struct Weights;

    std::unique_ptr<const Weights> m_weights;
};

} // namespace kindred
