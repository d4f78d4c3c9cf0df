#include "compute/encoders/encoder.h"

#include "compute/encoders/vitnetwork.h"

#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>
#include <c10/util/ScopeExit.h>

#include <algorithm>
#include <atomic>

namespace kindred {
namespace {

constexpr std::size_t kGpuBatch = 32;
/// Enough decoding threads to feed a GPU, and few enough that their batches fit in its memory.
constexpr int kGpuThreads = 8;

/// [1, 3, 224, 224] bytes. This resampling is the one that Pillow calls bicubic.
Tensor squash(RgbImage& image)
{
    const Tensor pixels =
        at::from_blob(image.pixels.data(), {1, image.height, image.width, 3}, at::kByte);
    return at::_upsample_bicubic2d_aa(pixels.permute({0, 3, 1, 2}),
                                      {kEncoderInputSize, kEncoderInputSize}, false);
}

void embedBatch(const VitNetwork& network, std::size_t begin, std::size_t end,
                const Encoder::Load& load, const Encoder::Store& store)
{
    std::vector<std::size_t> indices;
    std::vector<Tensor> pixels;
    for (std::size_t index = begin; index < end; ++index) {
        if (auto image = load(index)) {
            indices.push_back(index);
            pixels.push_back(squash(*image));
        }
    }
    if (indices.empty()) {
        return;
    }
    const Matrix features = toMatrix(network(at::cat(pixels)));
    for (std::int64_t row = 0; row < features.rows; ++row) {
        if (const auto stored = store(indices[row], features.row(row)); !stored) {
            throw std::runtime_error(stored.error().message);
        }
    }
}

} // namespace

Encoder::Encoder(std::shared_ptr<const VitNetwork> network, Device device)
    : m_network(std::move(network)), m_device(device)
{
}

Result<Encoder> Encoder::create(const VitConfig& config, const Weights& weights,
                                Precision precision, Device device)
{
    return guarded([&]() -> Result<Encoder> {
        return readVitLayers(config, weights).transform([&](VitLayers&& layers) {
            return Encoder(
                std::make_shared<VitNetwork>(config, std::move(layers), precision, device), device);
        });
    });
}

Result<> Encoder::embed(std::size_t count, const Load& load, const Store& store,
                        const std::stop_token& stop) const
{
    // Each thread takes whole images from file to features. Nothing waits at a barrier, decoding
    // overlaps with products, and LibTorch runs the operators inside on that one thread.
    const bool gpu = m_device == Device::Cuda;
    const std::size_t batch = gpu ? kGpuBatch : 1;
    const int threads = gpu ? std::min(computeThreads(), kGpuThreads) : computeThreads();
    std::atomic<std::size_t> next = 0;
    return guarded([&]() -> Result<> {
        at::parallel_for(0, threads, 1, [&](std::int64_t, std::int64_t) {
            const c10::InferenceMode inference;
            // A thread that leaves, by an exception too, ends the others' loops.
            const auto leave = c10::make_scope_exit([&] { next = count; });
            while (!stop.stop_requested()) {
                const std::size_t begin = next.fetch_add(batch);
                if (begin >= count) {
                    break;
                }
                embedBatch(*m_network, begin, std::min(begin + batch, count), load, store);
            }
        });
        return stop.stop_requested() ? Result<>(stopped()) : Result<>();
    });
}

} // namespace kindred
