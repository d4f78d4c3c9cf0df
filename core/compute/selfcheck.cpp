#include "compute/selfcheck.h"

#include "compute/networks/layers.h"
#include "compute/training/adam.h"
#include "compute/training/sampler.h"

#include <format>

namespace kindred {
namespace {

/// Of a result's length. It is about twenty times the error that fp16 brings.
constexpr double kTolerance = 0.01;

Tensor encodeTokens(Sampler& sampler, at::ScalarType type)
{
    constexpr std::int64_t kWidth = 128;
    using Kind = Layer::Kind;
    const Tensor tokens = sampler.noise({2, 197, kWidth}, 1).to(type);
    const Tensor weight = sampler.noise({3 * kWidth, kWidth}, 0.04);
    return forwardLive({{Kind::LayerNorm, 1, weight.new_ones(kWidth), weight.new_zeros(kWidth)},
                        {Kind::Linear, 1, weight},
                        {Kind::Attention, 2},
                        {Kind::Gelu}},
                       tokens);
}

/// The gradient of a convolution's weights, and how far a step of Adam moves each. The layers are
/// smooth, since one ReLU that rounding turns on would change the gradient by percents.
Tensor trainOneStep(Sampler& sampler)
{
    const at::AutoGradMode gradients(true);
    const Tensor start = sampler.noise({16, 27}, 0.2);
    const Tensor weight = start.clone().requires_grad_();
    const Tensor planes =
        forwardLive({{Layer::Kind::Convolve, 1, weight}}, sampler.noise({8, 3, 16, 16}, 1));
    const Tensor normed = at::batch_norm(planes, start.new_ones(16), start.new_zeros(16), {}, {},
                                         true, 0.1, 1e-5, true);
    Adam({{weight, 0.1}}).descend((at::gelu(normed) * sampler.noise(normed.sizes(), 1)).sum());
    return at::cat({weight.grad() / weight.grad().std(), 10 * (weight.detach() - start).abs()});
}

/// LibTorch loads its linear algebra for CUDA at the first call, and fails if two threads make that
/// call at once. This makes it before any worker has the device.
Tensor factorize(const Tensor& covariance)
{
    return at::vstack({at::linalg_eigvalsh(covariance), at::linalg_cholesky(covariance),
                       at::linalg_solve(covariance, covariance.square())});
}

} // namespace

CheckResults runSelfCheck(at::Device device, at::ScalarType encoderType)
{
    Sampler sampler(0, device);
    const Tensor rows = sampler.noise({512, 64}, 1);
    const Tensor covariance = rows.t().mm(rows) / rows.size(0);
    CheckResults results{{"matrix products", covariance},
                         {"linear algebra", factorize(covariance)},
                         {"sorting", std::get<0>(rows.topk(10, 0))},
                         {"the encoder's layers", encodeTokens(sampler, encoderType)},
                         {"training", trainOneStep(sampler)}};
    for (auto& [work, result] : results) {
        result = result.to(at::kCPU, at::kFloat);
    }
    return results;
}

Result<> compareWithCpu(const CheckResults& results)
{
    for (const auto& [work, expected] : runSelfCheck(at::kCPU, at::kFloat)) {
        const Tensor error = (results.at(work) - expected).norm() / expected.norm();
        if (!error.le(kTolerance).item<bool>()) {
            return failure(std::format("Its results differ from the CPU's in {}.", work));
        }
    }
    return {};
}

} // namespace kindred
