#pragma once

#include "compute/blocks.h"
#include "compute/networks/model.h"
#include "compute/tensors.h"

namespace kindred {

/// A layer with its tensors on a device. Those that it lacks are undefined.
struct LiveLayer {
    Layer::Kind kind = Layer::Kind::Linear;
    int parts = 1;
    /// [outputs, inputs] and [outputs].
    Tensor weight{};
    Tensor bias{};

    /// `kept` is the copy that `Keep` sets aside. It works in the number format of `x`.
    Tensor operator()(const Tensor& x, Tensor& kept) const;
};

/// On the CPU they share the model's memory, and must not be written or outlive it.
std::vector<LiveLayer> liveOn(const Model& layers, at::Device device);

/// Runs `x` [rows, inputs] through the layers, on its own device.
Tensor forward(const Model& layers, Tensor x);
/// The same, a block of rows at a time.
Tensor forward(const Model& layers, const Features& x, Device device);
/// The layers as a function of a block. They must outlive it.
RowMap mapOf(const Model& layers, at::Device device);
Tensor forwardLive(const std::vector<LiveLayer>& layers, Tensor x);

/// Each of `rows` [n, d] at length 1.
Tensor unitRows(const Tensor& rows);

/// For `weight` [outputs, inputs] and `bias` [outputs], or [inputs] and a single bias.
Layer linearLayer(const Tensor& weight, const Tensor& bias);

/// Each bank is [points, inputs].
Layer distancesLayer(const std::vector<Tensor>& banks, int k);

Model joined(Model first, const Model& second);

} // namespace kindred
