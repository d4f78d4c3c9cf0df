#pragma once

#include "compute/encoders/packedlinear.h"
#include "compute/tensors.h"

#include <optional>

namespace kindred {

/// The rows along the last axis of a contiguous fp32 tensor on the CPU.
Rows rowsOf(const Tensor& contiguous);

/// A frozen linear layer whose products run at a chosen precision. Inputs are [..., inputs].
class Dense {
public:
    /// `weight` [outputs, inputs] and `bias` [outputs] are fp32, on the device to be used.
    Dense(const Tensor& weight, const Tensor& bias, Precision precision);

    /// The result is fp32, or the 16-bit float type of the precision.
    Tensor operator()(const Tensor& x) const;
    Tensor withGelu(const Tensor& x) const;
    /// Adds the result to `sum`, a contiguous fp32 tensor.
    void addTo(const Tensor& sum, const Tensor& x) const;

private:
    Tensor emptyResult(const Tensor& x) const;

    std::int64_t m_outputs;
    Tensor m_weight;
    Tensor m_bias;
    std::optional<PackedLinear> m_packed;
};

} // namespace kindred
