#include "compute/training/adam.h"

#include <torch/optim/adam.h>

namespace kindred {

Adam::Adam(const std::vector<Parameter>& parameters)
{
    using torch::optim::AdamOptions;
    std::vector<torch::optim::OptimizerParamGroup> groups;
    groups.reserve(parameters.size());
    for (const Parameter& parameter : parameters) {
        groups.emplace_back(std::vector{parameter.value},
                            std::make_unique<AdamOptions>(
                                AdamOptions(parameter.rate).weight_decay(parameter.weightDecay)));
    }
    m_optimizer = std::make_shared<torch::optim::Adam>(std::move(groups));
}

void Adam::setRate(double rate)
{
    for (auto& group : m_optimizer->param_groups()) {
        group.options().set_lr(rate);
    }
}

void Adam::descend(const Tensor& loss)
{
    m_optimizer->zero_grad();
    loss.backward();
    m_optimizer->step();
}

} // namespace kindred
