#pragma once

#include "compute/tensors.h"

namespace kindred {

/// Adam on LibTorch's fused kernel. Weight decay is added to the gradient, as in PyTorch's.
class Adam {
public:
    struct Parameter {
        /// A leaf that requires a gradient. It is updated in place.
        Tensor value;
        double rate = 0;
        double weightDecay = 0;
    };

    explicit Adam(const std::vector<Parameter>& parameters);

    /// Sets every parameter's learning rate.
    void setRate(double rate);
    /// One step down the gradient of the scalar `loss`, at `share` of the rates.
    void descend(const Tensor& loss, double share = 1);

    /// The moments and counts, in a fixed order. Writing to them restores an earlier state.
    std::vector<Tensor> state() const;

private:
    /// Neighbors with one rate and decay, which take one call of the kernel.
    struct Group {
        double rate = 0;
        double weightDecay = 0;
        std::vector<Tensor> values{};
        std::vector<Tensor> means{};
        std::vector<Tensor> squares{};
    };

    std::vector<Group> m_groups;
    Tensor m_steps;
};

} // namespace kindred
