#pragma once

#include "compute/networks/layers.h"
#include "compute/training/adam.h"

namespace kindred {

/// What a batch becomes on its way through a network.
struct Pass {
    /// After the leading affine layers. A mixture of inputs has the same mixture of these.
    Tensor stem;
    /// [rows, width]: what the last layer reads.
    Tensor hidden;
    /// [rows], in fp32.
    Tensor logits;
};

/// A model's layers in training. Copies share their tensors.
class Network {
public:
    struct Unit {
        LiveLayer layer;
        /// What the learning rate is multiplied by for the weight and the bias. At 0 they stay.
        double pace = 1;
        double biasPace = 1;
        /// Defined for a batch norm, which follows a layer without bias. Its `layer` is a `Scale`.
        Tensor mean{};
        Tensor variance{};
        bool decaysBias = true;
    };

    /// The last unit is linear, with one output.
    explicit Network(std::vector<Unit> units);

    /// Products then take bf16 factors. The weights and the logits stay in fp32.
    void setMixedPrecision(bool mixed) { m_mixed = mixed; }

    /// Batch norms use the batch's own statistics, and remember them.
    Pass operator()(const Tensor& x) const;
    Tensor logitsFromStem(const Tensor& stem) const;

    const LiveLayer& lastLayer() const { return m_units.back().layer; }
    std::vector<Adam::Parameter> parameters(double rate, double weightDecay) const;
    /// Every tensor, in a fixed order.
    std::vector<Tensor> state() const;

    /// With tensors of its own, which take no gradient.
    Network frozenCopy() const;
    /// Moves every tensor by `share` of the way to that of `other`, which has the same shape.
    void moveTowards(const Network& other, double share) const;

    /// With each batch norm folded into the layer before it.
    Model model() const;

private:
    Tensor run(Tensor x, std::size_t first, std::size_t end) const;

    std::vector<Unit> m_units;
    std::size_t m_stem = 0;
    bool m_mixed = false;
};

} // namespace kindred
