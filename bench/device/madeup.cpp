#include "bench/device/madeup.h"

#include "compute/networks/layers.h"
#include "encoders/vit/vitlayers.h"

#include <ATen/CPUGeneratorImpl.h>

namespace kindred {
namespace {

std::int64_t wantedOf(std::int64_t pool)
{
    return std::llround(kMadeUpShare * static_cast<double>(pool));
}

auto readerOf(const Tensor& inputs)
{
    return [inputs](std::span<const std::int64_t> rows) {
        const Tensor chosen = indexTensor({rows.begin(), rows.end()}, inputs);
        return toMatrix(inputs.index_select(0, chosen).flatten(1));
    };
}

} // namespace

RandomCheckpoint::RandomCheckpoint(const VitConfig& config)
{
    at::manual_seed(0);
    const std::int64_t width = config.width;
    const std::int64_t patch = config.patchSize;
    const auto dense = [this](const std::string& name, std::int64_t outputs, std::int64_t inputs) {
        add(name + ".weight", at::randn({outputs, inputs}) / std::sqrt(inputs));
        add(name + ".bias", at::randn(outputs) / 10);
    };
    const auto norm = [&](const std::string& name) {
        add(name + ".weight", 1 + at::randn(width) / 10);
        add(name + ".bias", at::randn(width) / 10);
    };
    add("embeddings.cls_token", at::randn({1, 1, width}));
    add("embeddings.position_embeddings", at::randn({1, config.tokens(), width}));
    dense("embeddings.patch_embeddings.projection", width, 3 * patch * patch);
    norm("layernorm");
    const bool dino = config.family == VitFamily::Dinov2;
    for (int index = 0; index < config.block; ++index) {
        const std::string layer = std::format("encoder.layer.{}.", index);
        for (const char* part :
             {"attention.query", "attention.key", "attention.value", "output.dense"}) {
            dense(layer + "attention." + part, width, width);
        }
        norm(layer + (dino ? "norm1" : "layernorm_before"));
        norm(layer + (dino ? "norm2" : "layernorm_after"));
        dense(layer + (dino ? "mlp.fc1" : "intermediate.dense"), 4 * width, width);
        dense(layer + (dino ? "mlp.fc2" : "output.dense"), width, 4 * width);
    }
}

void RandomCheckpoint::add(const std::string& name, const Tensor& tensor)
{
    m_tensors.push_back(tensor);
    m_weights[name] = {"F32", tensor.sizes().vec(),
                       std::as_bytes(std::span(tensor.const_data_ptr<float>(), tensor.numel()))};
}

RgbImage randomImage(std::size_t seed)
{
    constexpr int kSide = 32;
    const Tensor bytes = at::randint(256, {std::int64_t{3} * kSide * kSide},
                                     at::detail::createCPUGenerator(seed), at::kByte);
    const std::span values(bytes.const_data_ptr<std::uint8_t>(), bytes.numel());
    return {kSide, kSide, {values.begin(), values.end()}};
}

TrainingInput featureTask(Task task, std::int64_t pool)
{
    constexpr std::int64_t kWidth = 768;
    at::manual_seed(0);
    const Tensor shift = at::randn(kWidth) / 4;
    const Tensor unlabeled = at::randn({pool, kWidth});
    unlabeled.slice(0, 0, wantedOf(pool)) += shift;
    return {.pool = toMatrix(unlabeled),
            .positives = toMatrix(task == Task::Find ? at::randn({100, kWidth}) + shift
                                                     : at::randn({pool / 2, kWidth})),
            .task = task};
}

TrainingInput pixelTask(NetworkKind kind, int side, std::int64_t pool)
{
    at::manual_seed(0);
    const std::int64_t picks = pool / 8;
    const Tensor images = at::rand({picks + pool, 3, side, side}) / 2;
    // The wanted ones are redder in their upper half.
    images.slice(0, 0, picks + wantedOf(pool)).select(1, 0).slice(1, 0, side / 2) += 0.4;
    const Tensor sketches = at::adaptive_avg_pool2d(images, {kSketchSize, kSketchSize}).flatten(1);
    return {.pool = toMatrix(sketches.slice(0, picks)),
            .positives = toMatrix(sketches.slice(0, 0, picks)),
            .prior = kMadeUpShare,
            .network = NetworkWork{kind, side, {}, readerOf(images)}};
}

TrainingInput tuningTask(std::int64_t pool)
{
    const VitConfig config{VitFamily::Dinov2, 64, 1, 2, 56, 1e-6, 1, Pooling::Both, 1};
    const Model layers =
        tunedLayers(config, readVitLayers(config, RandomCheckpoint(config).weights()).value());
    const std::int64_t picks = pool / 8;
    const Tensor tokens = at::randn({picks + pool, config.tokens(), config.width});
    tokens.slice(0, 0, picks + wantedOf(pool)) += at::randn(config.width) / 2;
    const Tensor features = forward(layers, tokens.flatten(1));
    return {.pool = toMatrix(features.slice(0, picks)),
            .positives = toMatrix(features.slice(0, 0, picks)),
            .prior = kMadeUpShare,
            .network = NetworkWork{NetworkKind::Tuned, 0, layers, readerOf(tokens)}};
}

} // namespace kindred
