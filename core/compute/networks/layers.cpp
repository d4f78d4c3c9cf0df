#include "compute/networks/layers.h"

#include "compute/neighbors/neighbors.h"

#include <cmath>

namespace kindred {
namespace {

/// A search works from dot products, which leaves a point about 0.001 from itself. So the distances
/// to what it finds are taken again from differences, which any runtime repeats.
Tensor nearestDistances(const Tensor& bank, const Tensor& x, std::int64_t k)
{
    constexpr std::int64_t kBlockValues = 1 << 20;
    const std::int64_t rows = kBlockValues / (k * x.size(1)) + 1;
    const auto nearest = nearestIn(bank, x, k)->indices.split(rows);
    std::vector<Tensor> blocks = x.split(rows);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        blocks[i] =
            at::linalg_vector_norm(at::embedding(bank, nearest[i]) - blocks[i].unsqueeze(1), 2, 2);
    }
    return at::cat(blocks);
}

Tensor distancesTo(const LiveLayer& banks, const Tensor& x)
{
    std::vector<Tensor> columns;
    for (const Tensor& bank : banks.weight.split_with_sizes(toIndices(banks.bias))) {
        const Tensor found = nearestDistances(bank, x, banks.parts);
        columns.push_back(found);
        columns.push_back(found.slice(1, -1).expand({-1, banks.parts - found.size(1)}));
    }
    return at::cat(columns, 1);
}

Tensor convolve(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride)
{
    const std::int64_t side = std::llround(std::sqrt(weight.size(1) / x.size(1)));
    return at::conv2d(x.contiguous(at::MemoryFormat::ChannelsLast),
                      weight.unflatten(1, {x.size(1), side, side}), bias, stride, side / 2);
}

Tensor attend(const Tensor& queryKeyValue, std::int64_t heads)
{
    const auto split = queryKeyValue.unflatten(2, {3, heads, -1}).permute({2, 0, 3, 1, 4}).unbind();
    // On a CPU the fused operator is very slow in bf16.
    const Tensor mixed =
        queryKeyValue.is_cpu() && queryKeyValue.scalar_type() == at::kBFloat16
            ? split[0].matmul(split[1].mT()).softmax(-1).matmul(split[2])
            : at::scaled_dot_product_attention(split[0], split[1], split[2], {}, 0, false, 1.0);
    return mixed.transpose(1, 2).flatten(2);
}

Tensor poolTokens(const Tensor& x, int which)
{
    const Tensor first = x.select(1, 0);
    const Tensor mean = x.slice(1, 1).mean(1);
    if (which == 3) {
        return at::cat({first, mean}, 1);
    }
    return which == 1 ? first : mean;
}

Tensor sharpen(const Tensor& x, std::int64_t kept)
{
    const Tensor highest = x * x.ge(std::get<0>(x.topk(kept, 1)).slice(1, -1));
    return highest * (x.sum(1, true) / highest.sum(1, true)).exp();
}

} // namespace

Tensor LiveLayer::operator()(const Tensor& x, Tensor& kept) const
{
    const Tensor w = weight.defined() ? weight.to(x.scalar_type()) : weight;
    const Tensor b = bias.defined() ? bias.to(x.scalar_type()) : bias;
    switch (kind) {
    case Layer::Kind::Normalize: {
        const Tensor cut = x.unflatten(1, {parts, -1});
        return (cut / at::linalg_vector_norm(cut, 2, 2, true).clamp_min(1e-12)).flatten(1);
    }
    case Layer::Kind::Add:
        return x + b;
    case Layer::Kind::Linear:
        return at::linear(x, w, b);
    case Layer::Kind::Scale:
        return x * w;
    case Layer::Kind::Relu:
        return x.relu();
    case Layer::Kind::Append:
        return at::cat({x, at::linear(x, w, b)}, 1);
    case Layer::Kind::Distances:
        return distancesTo(*this, x);
    case Layer::Kind::Planes:
        return x.unflatten(1, {3, parts, parts});
    case Layer::Kind::Convolve:
        return convolve(x, w, b, parts);
    case Layer::Kind::MaxPool:
        return at::max_pool2d(x, 3, 2, 1);
    case Layer::Kind::PlaneMeans:
        return x.mean({2, 3});
    case Layer::Kind::Flatten:
        return x.flatten(1);
    case Layer::Kind::Keep:
        return kept = x;
    case Layer::Kind::Swap:
        return std::exchange(kept, x);
    case Layer::Kind::Sum:
        return x + kept;
    case Layer::Kind::Tokens:
        return x.unflatten(1, {parts, -1});
    case Layer::Kind::LayerNorm:
        return at::layer_norm(x, {x.size(-1)}, w.flatten(), b, kLayerNormEpsilon);
    case Layer::Kind::Attention:
        return attend(x, parts);
    case Layer::Kind::Gelu:
        return at::gelu(x);
    case Layer::Kind::SwiGlu: {
        const auto halves = x.chunk(2, -1);
        return at::silu(halves[0]) * halves[1];
    }
    case Layer::Kind::PoolTokens:
        return poolTokens(x, parts);
    case Layer::Kind::LogSumExp:
        return x.logsumexp(1, true);
    case Layer::Kind::Length:
        return at::linalg_vector_norm(x, 2, 1, true);
    case Layer::Kind::Sharpen:
        return sharpen(x, parts);
    }
    throw std::runtime_error("The model has a layer of an unknown kind.");
}

std::vector<LiveLayer> liveOn(const Model& layers, at::Device device)
{
    std::vector<LiveLayer> live;
    for (const auto& [kind, parts, weight, bias] : layers) {
        live.push_back({kind, parts, weight.values.empty() ? Tensor() : viewOf(weight).to(device),
                        bias.values.empty() ? Tensor() : viewOf(bias).flatten().to(device)});
    }
    return live;
}

Tensor forwardLive(const std::vector<LiveLayer>& layers, Tensor x)
{
    Tensor kept;
    for (const LiveLayer& layer : layers) {
        x = layer(x, kept);
    }
    return x;
}

Tensor forward(const Model& layers, Tensor x)
{
    const auto live = liveOn(layers, x.device());
    return forwardLive(live, std::move(x));
}

RowMap mapOf(const Model& layers, at::Device device)
{
    return [live = liveOn(layers, device)](const Tensor& x) { return forwardLive(live, x); };
}

Tensor forward(const Model& layers, const Features& x, Device device)
{
    return *mapRows(x, torchDevice(device), mapOf(layers, torchDevice(device)));
}

Tensor unitRows(const Tensor& rows)
{
    return forward({{.kind = Layer::Kind::Normalize}}, rows);
}

Layer linearLayer(const Tensor& weight, const Tensor& bias)
{
    return {.kind = Layer::Kind::Linear, .weight = toMatrix(weight), .bias = toMatrix(bias)};
}

Layer distancesLayer(const std::vector<Tensor>& banks, int k)
{
    std::vector<float> sizes;
    std::ranges::transform(banks, std::back_inserter(sizes),
                           [](const Tensor& bank) { return static_cast<float>(bank.size(0)); });
    return {Layer::Kind::Distances, k, toMatrix(at::cat(banks)), {1, std::ssize(sizes), sizes}};
}

Model joined(Model first, const Model& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::int64_t rowsAtOnce(std::int64_t width, Device device)
{
    constexpr std::int64_t kValues = 1 << 19;
    return std::max<std::int64_t>(8, kValues / width) * (device == Device::Cuda ? 8 : 1);
}

Result<Matrix> applyModel(const Model& model, const Matrix& features, Device device)
{
    return guarded(
        [&]() -> Result<Matrix> { return toMatrix(forward(model, viewOf(features, device))); });
}

} // namespace kindred
