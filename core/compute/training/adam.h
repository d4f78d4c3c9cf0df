#pragma once

#include "compute/tensors.h"

#include <memory>

namespace torch::optim {
class Adam;
}

namespace kindred {

/// LibTorch's Adam, kept behind this header because its own is slow to compile.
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
    /// One step down the gradient of the scalar `loss`.
    void descend(const Tensor& loss);

private:
    std::shared_ptr<torch::optim::Adam> m_optimizer;
};

} // namespace kindred
