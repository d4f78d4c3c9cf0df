#include "spuna/distill.h"

#include "compute/networks/layers.h"
#include "compute/training/adam.h"
#include "compute/training/sampler.h"

#include <algorithm>
#include <cmath>

namespace kindred::spuna {
namespace {

constexpr std::int64_t kHidden = 128;
constexpr std::int64_t kHalfBatch = 64;
constexpr double kRate = 1e-3;
constexpr double kWeightDecay = 1e-4;
/// About three passes over the banks, within these bounds.
constexpr std::int64_t kMinSteps = 150;
constexpr std::int64_t kMaxSteps = 1000;

} // namespace

Tensor Perceptron::operator()(const Tensor& x) const
{
    return at::linear(x, hiddenWeight, hiddenBias).relu().mv(weight) + bias;
}

Model Perceptron::layers() const
{
    return {linearLayer(hiddenWeight, hiddenBias),
            {.kind = Layer::Kind::Relu},
            linearLayer(weight, bias)};
}

Perceptron Perceptron::blended(double own, const Tensor& direction) const
{
    const Tensor one = weight.new_ones(1);
    return {at::vstack({hiddenWeight, direction, -direction}),
            at::constant_pad_nd(hiddenBias, {0, 2}), at::cat({own * weight, one, -one}),
            own * bias};
}

std::optional<Perceptron> distill(const Tensor& positives, const Tensor& negatives,
                                  std::uint64_t seed, const std::stop_token& stop)
{
    Sampler sampler(seed, positives.device());
    // The network sees features at a variance of about 1 each.
    const double scale = std::sqrt(positives.size(1));
    const double outer = 1 / std::sqrt(kHidden);
    const Perceptron network{
        sampler.uniform({kHidden, positives.size(1)}, 1 / scale).requires_grad_(),
        sampler.uniform({kHidden}, 1 / scale).requires_grad_(),
        sampler.uniform({kHidden}, outer).requires_grad_(),
        sampler.uniform({}, outer).requires_grad_()};
    Adam adam({{network.hiddenWeight, kRate, kWeightDecay},
               {network.hiddenBias, kRate, kWeightDecay},
               {network.weight, kRate, kWeightDecay},
               {network.bias, kRate, kWeightDecay}});
    const Tensor targets =
        at::cat({positives.new_ones(kHalfBatch), positives.new_zeros(kHalfBatch)});
    const auto drawFrom = [&](const Tensor& bank) {
        return bank.index_select(0, sampler.indices(bank.size(0), kHalfBatch));
    };
    const std::int64_t steps = std::clamp(
        3 * (positives.size(0) + negatives.size(0)) / (2 * kHalfBatch), kMinSteps, kMaxSteps);
    for (std::int64_t step = 0; step < steps; ++step) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        const Tensor batch = scale * at::cat({drawFrom(positives), drawFrom(negatives)});
        adam.descend(at::binary_cross_entropy_with_logits(network(batch), targets));
    }
    return Perceptron{scale * network.hiddenWeight.detach(), network.hiddenBias.detach(),
                      network.weight.detach(), network.bias.detach()};
}

} // namespace kindred::spuna
