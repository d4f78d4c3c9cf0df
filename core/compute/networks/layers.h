#pragma once

#include "compute/networks/model.h"
#include "compute/tensors.h"

namespace kindred {

/// Runs `x` [rows, inputs] through the layers, on its own device.
Tensor forward(const Model& layers, Tensor x);

/// Each of `rows` [n, d] at length 1.
Tensor unitRows(const Tensor& rows);

/// For `weight` [outputs, inputs] and `bias` [outputs], or [inputs] and a single bias.
Layer linearLayer(const Tensor& weight, const Tensor& bias);

/// Each bank is [points, inputs].
Layer distancesLayer(const std::vector<Tensor>& banks, int k);

Model joined(Model first, const Model& second);

} // namespace kindred
