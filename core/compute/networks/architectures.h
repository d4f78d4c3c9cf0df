#pragma once

// Untrained networks. Their tensors lie on the sampler's device, and their inputs have a variance
// of about 1.

#include "compute/methods/networkwork.h"
#include "compute/networks/network.h"
#include "compute/training/sampler.h"

namespace kindred {

/// For features: one linear layer, or with `hidden` units before it.
Network headNetwork(std::int64_t inputs, std::int64_t hidden, Sampler& sampler);

/// One of the three networks of the Dist-PU paper, for `planes` of `side` x `side` pixels.
/// `asPublished` starts it from Kaiming's normal weights and lets its last bias decay, as the
/// authors' program does.
Network pixelNetwork(NetworkKind kind, std::int64_t planes, std::int64_t side, Sampler& sampler,
                     bool asPublished = false);

/// The `pretrained` layers, which go on learning, then the `fixed` ones, then the linear `head`.
Network tunedNetwork(const Model& pretrained, const Model& fixed, const Layer& head,
                     at::Device device);

} // namespace kindred
