#include "compute/networks/layers.h"

namespace kindred {

Tensor forward(const Model& layers, Tensor x)
{
    for (const Layer& layer : layers) {
        const auto bias = [&] { return viewOf(layer.bias).to(x.device()); };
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
            x = at::addmm(bias(), x, viewOf(layer.weight).to(x.device()).t());
            break;
        }
    }
    return x;
}

Layer linearLayer(const Tensor& weight, const Tensor& bias)
{
    return {.kind = Layer::Kind::Linear, .weight = toMatrix(weight), .bias = toMatrix(bias)};
}

Result<Matrix> applyModel(const Model& model, const Matrix& features, Device device)
{
    return guarded(
        [&]() -> Result<Matrix> { return toMatrix(forward(model, viewOf(features, device))); });
}

} // namespace kindred
