#include "compute/networks/network.h"

namespace kindred {
namespace {

constexpr double kNormMomentum = 0.1;
constexpr double kNormEpsilon = 1e-5;

bool isProduct(const Network::Unit& unit)
{
    return unit.layer.kind == Layer::Kind::Linear || unit.layer.kind == Layer::Kind::Convolve;
}

Matrix matrixOf(const Tensor& tensor)
{
    return tensor.defined() ? toMatrix(tensor) : Matrix();
}

} // namespace

Network::Network(std::vector<Unit> units) : m_units(std::move(units))
{
    while (m_stem + 1 < m_units.size() &&
           (isProduct(m_units[m_stem]) || m_units[m_stem].layer.kind == Layer::Kind::Flatten)) {
        ++m_stem;
    }
    for (const Adam::Parameter& parameter : parameters(1, 0)) {
        parameter.value.requires_grad_();
    }
}

Tensor Network::run(Tensor x, std::size_t first, std::size_t end) const
{
    Tensor kept;
    for (const Unit& unit : std::span(m_units).subspan(first, end - first)) {
        if (unit.mean.defined()) {
            // A single row has no variance of its own.
            x = at::batch_norm(x, unit.layer.weight, unit.layer.bias, unit.mean, unit.variance,
                               x.numel() > x.size(1), kNormMomentum, kNormEpsilon, true);
        } else if (&unit == &m_units.back()) {
            x = unit.layer(x.to(at::kFloat), kept).flatten();
        } else {
            x = unit.layer(m_mixed && isProduct(unit) ? x.to(at::kBFloat16) : x, kept);
        }
    }
    return x;
}

Pass Network::operator()(const Tensor& x) const
{
    const std::size_t last = m_units.size() - 1;
    const Tensor stem = run(x, 0, m_stem);
    const Tensor hidden = run(stem, m_stem, last).to(at::kFloat);
    return {stem, hidden, run(hidden, last, last + 1)};
}

Tensor Network::logitsFromStem(const Tensor& stem) const
{
    return run(stem, m_stem, m_units.size());
}

std::vector<Adam::Parameter> Network::parameters(double rate, double weightDecay) const
{
    std::vector<Adam::Parameter> learned;
    for (const Unit& unit : m_units) {
        if (unit.layer.weight.defined() && unit.pace > 0) {
            learned.push_back({unit.layer.weight, rate * unit.pace, weightDecay});
        }
        if (unit.layer.bias.defined() && unit.biasPace > 0) {
            learned.push_back(
                {unit.layer.bias, rate * unit.biasPace, unit.decaysBias ? weightDecay : 0});
        }
    }
    return learned;
}

std::vector<Tensor> Network::state() const
{
    std::vector<Tensor> tensors;
    for (const Unit& unit : m_units) {
        std::ranges::copy_if(
            std::array{unit.layer.weight, unit.layer.bias, unit.mean, unit.variance},
            std::back_inserter(tensors), &Tensor::defined);
    }
    return tensors;
}

Network Network::frozenCopy() const
{
    Network copy = *this;
    for (Unit& unit : copy.m_units) {
        for (Tensor* tensor : {&unit.layer.weight, &unit.layer.bias, &unit.mean, &unit.variance}) {
            *tensor = tensor->defined() ? tensor->detach().clone() : *tensor;
        }
    }
    return copy;
}

void Network::moveTowards(const Network& other, double share) const
{
    const at::NoGradGuard noGradient;
    at::_foreach_lerp_(state(), other.state(), share);
}

Model Network::model() const
{
    const at::NoGradGuard noGradient;
    Model layers;
    for (const Unit& unit : m_units) {
        const LiveLayer& layer = unit.layer;
        if (unit.mean.defined()) {
            const Tensor scale = (layer.weight / (unit.variance + kNormEpsilon).sqrt()).cpu();
            layers.back().weight = toMatrix(viewOf(layers.back().weight) * scale.unsqueeze(1));
            layers.back().bias = toMatrix(layer.bias.cpu() - unit.mean.cpu() * scale);
        } else {
            layers.push_back(
                {layer.kind, layer.parts, matrixOf(layer.weight), matrixOf(layer.bias)});
        }
    }
    return layers;
}

} // namespace kindred
