#pragma once

#include "compute/networks/model.h"
#include "compute/tensors.h"

namespace kindred {

/// Runs `x` [rows, inputs] through the layers, on its own device.
Tensor forward(const Model& layers, Tensor x);

/// The layer x.weight + bias, for `weight` [inputs] and a single `bias`.
Layer linearLayer(const Tensor& weight, const Tensor& bias);

} // namespace kindred
