#include "compute/training/adam.h"

namespace kindred {

Adam::Adam(const std::vector<Parameter>& parameters)
    : m_steps(parameters.front().value.new_zeros({}, at::kFloat))
{
    for (const auto& [value, rate, weightDecay] : parameters) {
        if (m_groups.empty() || m_groups.back().rate != rate ||
            m_groups.back().weightDecay != weightDecay) {
            m_groups.push_back({rate, weightDecay});
        }
        m_groups.back().values.push_back(value);
        m_groups.back().means.push_back(at::zeros_like(value));
        m_groups.back().squares.push_back(at::zeros_like(value));
    }
}

void Adam::setRate(double rate)
{
    for (Group& group : m_groups) {
        group.rate = rate;
    }
}

void Adam::descend(const Tensor& loss, double share)
{
    // Before, not after: a backward pass that ran out of memory leaves gradients behind.
    for (const Group& group : m_groups) {
        for (const Tensor& value : group.values) {
            value.mutable_grad().reset();
        }
    }
    loss.backward();
    const at::NoGradGuard noGradient;
    m_steps += 1;
    for (const auto& [rate, weightDecay, values, means, squares] : m_groups) {
        std::vector<Tensor> gradients;
        gradients.reserve(values.size());
        for (const Tensor& value : values) {
            gradients.push_back(value.grad().defined() ? value.grad() : at::zeros_like(value));
        }
        at::_fused_adam_(values, gradients, means, squares, {}, std::vector(values.size(), m_steps),
                         share * rate, 0.9, 0.999, weightDecay, 1e-8, false, false);
    }
}

std::vector<Tensor> Adam::state() const
{
    std::vector<Tensor> tensors{m_steps};
    for (const Group& group : m_groups) {
        std::ranges::copy(group.means, std::back_inserter(tensors));
        std::ranges::copy(group.squares, std::back_inserter(tensors));
    }
    return tensors;
}

} // namespace kindred
