#include "compute/networks/architectures.h"

#include <cmath>

namespace kindred {
namespace {

using Kind = Layer::Kind;

/// A logit sums hundreds of weights, and its one bias has to keep up with them.
constexpr double kHeadBiasPace = 20;
/// The width of features that the usual rate suits. Fewer weights each have further to go.
constexpr double kUsualWidth = 768;

/// How weights start. Kaiming's variance is 2 over a unit's inputs, or over its outputs.
enum class Start : std::uint8_t { Uniform, KaimingByInputs, KaimingByOutputs };

/// The last bias carries the prior, which decay would pull towards a half.
Network withFreeLastBias(std::vector<Network::Unit> units, double pace)
{
    units.back().biasPace = pace;
    units.back().decaysBias = false;
    return Network(std::move(units));
}

/// Adds units one after another, and keeps track of their width.
class Builder {
public:
    Builder(std::int64_t width, Sampler& sampler, Start start = Start::Uniform)
        : m_width(width), m_sampler(&sampler), m_start(start)
    {
    }

    bool asPublished() const { return m_start != Start::Uniform; }

    std::int64_t width() const { return m_width; }
    Builder& from(std::int64_t width)
    {
        m_width = width;
        return *this;
    }

    Builder& add(Kind kind)
    {
        m_units.push_back({{kind}});
        return *this;
    }

    Builder& linear(std::int64_t outputs)
    {
        const double bound = m_start == Start::KaimingByInputs ? 0 : 1 / std::sqrt(m_width);
        product(Kind::Linear, outputs).m_units.back().layer.bias =
            m_sampler->uniform({outputs}, bound);
        return *this;
    }

    Builder& normedLinear(std::int64_t outputs) { return product(Kind::Linear, outputs).norm(1); }

    Builder& normedConvolution(std::int64_t outputs, std::int64_t kernel, int stride = 1,
                               double gain = 1)
    {
        return from(m_width * kernel * kernel)
            .product(Kind::Convolve, outputs, stride, kernel * kernel)
            .norm(gain);
    }

    Network finish(double biasPace = 1)
    {
        linear(1);
        return asPublished() ? Network(std::move(m_units))
                             : withFreeLastBias(std::move(m_units), biasPace);
    }

private:
    Builder& product(Kind kind, std::int64_t outputs, int stride = 1, std::int64_t taps = 1)
    {
        // torchvision's ResNet, which goes by outputs, leaves its one linear layer uniform.
        const bool uniform = m_start == Start::Uniform ||
                             (m_start == Start::KaimingByOutputs && kind == Kind::Linear);
        const std::int64_t fan = m_start == Start::KaimingByOutputs ? outputs * taps : m_width;
        m_units.push_back(
            {{kind, stride,
              uniform ? m_sampler->uniform({outputs, m_width}, 1 / std::sqrt(m_width))
                      : m_sampler->normal({outputs, m_width}, std::sqrt(2.0 / fan))}});
        return from(outputs);
    }

    Builder& norm(double gain)
    {
        const Tensor zeros = m_units.back().layer.weight.new_zeros(m_width);
        m_units.push_back({.layer = {Kind::Scale, 1, zeros + gain, zeros.clone()},
                           .mean = zeros.clone(),
                           .variance = zeros + 1});
        return *this;
    }

    std::int64_t m_width;
    Sampler* m_sampler;
    Start m_start;
    std::vector<Network::Unit> m_units;
};

Network mlp(Builder& net, std::int64_t side)
{
    net.add(Kind::Flatten).from(net.width() * side * side);
    for (int layer = 0; layer < 4; ++layer) {
        net.normedLinear(300).add(Kind::Relu);
    }
    return net.finish();
}

Network cnn(Builder& net, std::int64_t side)
{
    for (const std::int64_t width : {96, 192}) {
        for (const int stride : {1, 1, 2}) {
            net.normedConvolution(width, 3, stride).add(Kind::Relu);
        }
        side = (side + 1) / 2;
    }
    net.normedConvolution(192, 3).add(Kind::Relu);
    net.normedConvolution(192, 1).add(Kind::Relu);
    net.normedConvolution(10, 1).add(Kind::Relu);
    net.add(Kind::Flatten).from(10 * side * side);
    return net.linear(1000).add(Kind::Relu).linear(1000).add(Kind::Relu).finish();
}

void addBottleneck(Builder& net, std::int64_t width, int stride)
{
    const std::int64_t inputs = net.width();
    net.add(Kind::Keep).normedConvolution(width, 1).add(Kind::Relu);
    net.normedConvolution(width, 3, stride).add(Kind::Relu);
    // With no gain at first, the block starts as its shortcut, and a short run already learns.
    net.normedConvolution(4 * width, 1, 1, net.asPublished() ? 1 : 0);
    if (inputs != 4 * width) {
        net.add(Kind::Swap).from(inputs).normedConvolution(4 * width, 1, stride);
    }
    net.add(Kind::Sum).add(Kind::Relu);
}

Network resnet50(Builder& net)
{
    net.normedConvolution(64, 7, 2).add(Kind::Relu).add(Kind::MaxPool);
    for (const auto& [width, blocks] : {std::pair{64, 3}, {128, 4}, {256, 6}, {512, 3}}) {
        for (int block = 0; block < blocks; ++block) {
            addBottleneck(net, width, block == 0 && width > 64 ? 2 : 1);
        }
    }
    return net.add(Kind::PlaneMeans).finish();
}

} // namespace

Network headNetwork(std::int64_t inputs, std::int64_t hidden, Sampler& sampler)
{
    if (hidden == 0) {
        const Tensor zeros = sampler.uniform({1, inputs}, 0);
        const double pace = std::sqrt(kUsualWidth / static_cast<double>(inputs));
        return withFreeLastBias({{{Kind::Linear, 1, zeros, zeros.new_zeros(1)}, pace}},
                                kHeadBiasPace);
    }
    return Builder(inputs, sampler).linear(hidden).add(Kind::Relu).finish(kHeadBiasPace);
}

Network pixelNetwork(NetworkKind kind, std::int64_t planes, std::int64_t side, Sampler& sampler,
                     bool asPublished)
{
    const Start kaiming =
        kind == NetworkKind::Resnet50 ? Start::KaimingByOutputs : Start::KaimingByInputs;
    Builder net(planes, sampler, asPublished ? kaiming : Start::Uniform);
    if (kind == NetworkKind::Resnet50) {
        return resnet50(net);
    }
    return kind == NetworkKind::Cnn ? cnn(net, side) : mlp(net, side);
}

Network tunedNetwork(const Model& pretrained, const Model& fixed, const Layer& head,
                     at::Device device)
{
    const Model layers = joined(joined(pretrained, fixed), {head});
    std::vector<Network::Unit> units;
    for (LiveLayer layer : liveOn(layers, device)) {
        for (Tensor* tensor : {&layer.weight, &layer.bias}) {
            *tensor = tensor->defined() ? tensor->clone() : *tensor;
        }
        // Pretrained tensors differ a hundredfold in size, so each moves in proportion to its own.
        const auto paceOf = [&](const Tensor& tensor) {
            return tensor.defined() && units.size() < pretrained.size()
                       ? tensor.square().mean().sqrt().item<double>()
                       : 0;
        };
        units.push_back({layer, paceOf(layer.weight), paceOf(layer.bias)});
    }
    units.back().pace = 1;
    return withFreeLastBias(std::move(units), kHeadBiasPace);
}

} // namespace kindred
