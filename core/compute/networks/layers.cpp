#include "compute/networks/layers.h"

#include "compute/neighbors/neighbors.h"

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

Tensor distancesTo(const Layer& banks, const Tensor& x)
{
    const std::vector<std::int64_t> sizes(banks.bias.values.begin(), banks.bias.values.end());
    std::vector<Tensor> columns;
    for (const Tensor& bank : viewOf(banks.weight).to(x.device()).split_with_sizes(sizes)) {
        const Tensor found = nearestDistances(bank, x, banks.parts);
        columns.push_back(found);
        columns.push_back(found.slice(1, -1).expand({-1, banks.parts - found.size(1)}));
    }
    return at::cat(columns, 1);
}

} // namespace

Tensor forward(const Model& layers, Tensor x)
{
    for (const Layer& layer : layers) {
        const auto bias = [&] { return viewOf(layer.bias).to(x.device()); };
        const auto weight = [&] { return viewOf(layer.weight).to(x.device()); };
        switch (layer.kind) {
        case Layer::Kind::Normalize: {
            const Tensor parts = x.unflatten(1, {layer.parts, -1});
            x = (parts / at::linalg_vector_norm(parts, 2, 2, true).clamp_min(1e-12)).flatten(1);
            break;
        }
        case Layer::Kind::Add:
            x = x + bias();
            break;
        case Layer::Kind::Linear:
            x = at::addmm(bias(), x, weight().t());
            break;
        case Layer::Kind::Scale:
            x = x * weight();
            break;
        case Layer::Kind::Relu:
            x = x.relu();
            break;
        case Layer::Kind::Append:
            x = at::cat({x, at::addmm(bias(), x, weight().t())}, 1);
            break;
        case Layer::Kind::Distances:
            x = distancesTo(layer, x);
            break;
        }
    }
    return x;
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

Result<Matrix> applyModel(const Model& model, const Matrix& features, Device device)
{
    return guarded(
        [&]() -> Result<Matrix> { return toMatrix(forward(model, viewOf(features, device))); });
}

} // namespace kindred
