#include "encoders/encoder.h"

#include "compute/try.h"
#include "encoders/vit/vitnetwork.h"
#include "encoders/vit/x86/packedvit.h"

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

/// [1, 3, side, side] bytes. This resampling is the one that Pillow calls bicubic.
Tensor squash(RgbImage& image, int side)
{
    const Tensor pixels =
        at::from_blob(image.pixels.data(), {1, image.height, image.width, 3}, at::kByte);
    return at::_upsample_bicubic2d_aa(pixels.permute({0, 3, 1, 2}), {side, side}, false);
}

/// Colors alone vary in few ways, and different dark images would pass for near-copies. So the
/// edges are drawn in, equally strong in every image.
Tensor sketchOf(RgbImage& image)
{
    constexpr double kEdgeStrength = 0.3;
    const Tensor colors = squash(image, kSketchSize) / 255;
    const Tensor edges = colors - at::avg_pool2d(colors, 3, 1, 1, false, false);
    return colors + kEdgeStrength * edges / (edges.std() + 1.0 / 255);
}

/// A batch that the GPU has no room for goes in halves.
Tensor featuresOf(const VitNetwork& network, const Tensor& pixels)
{
    try {
        return network(pixels);
    } catch (const c10::OutOfMemoryError&) {
        if (pixels.size(0) == 1) {
            throw;
        }
    }
    const auto halves = pixels.chunk(2);
    return at::cat({featuresOf(network, halves[0]), featuresOf(network, halves[1])});
}

} // namespace

Result<Encoder> Encoder::create(const VitConfig& config, const Weights& weights,
                                Precision precision, Device device)
{
    return guarded([&]() -> Result<Encoder> {
        TRY_ASSIGN(VitLayers && layers, readVitLayers(config, weights));
        Encoder encoder(device, kEncoderInputSize);
        if (device == Device::Cpu && PackedVit::supports(config, precision)) {
            encoder.m_packed = std::make_shared<PackedVit>(config, std::move(layers), precision);
        } else {
            encoder.m_network =
                std::make_shared<VitNetwork>(config, std::move(layers), precision, device);
        }
        return encoder;
    });
}

Encoder Encoder::ofPixels(int side)
{
    return {Device::Cpu, side};
}

void Encoder::embedBatch(std::size_t begin, std::size_t end, const Load& load,
                         const Store& store) const
{
    const auto keep = [&](std::size_t index, std::span<const float> features) {
        if (const auto stored = store(index, features); !stored) {
            throw std::runtime_error(stored.error().message);
        }
    };
    std::vector<std::size_t> indices;
    std::vector<Tensor> pixels;
    for (std::size_t index = begin; index < end; ++index) {
        auto image = load(index);
        if (!image) {
            continue;
        }
        const Tensor square = squash(*image, m_side);
        if (m_packed) {
            const Tensor byPixel = square.permute({0, 2, 3, 1}).contiguous();
            keep(index, (*m_packed)(byPixel.const_data_ptr<std::uint8_t>()));
        } else {
            indices.push_back(index);
            pixels.push_back(
                m_network ? square
                          : at::cat({sketchOf(*image).flatten(1), square.flatten(1) / 255}, 1));
        }
    }
    if (indices.empty()) {
        return;
    }
    const Matrix features =
        toMatrix(m_network ? featuresOf(*m_network, at::cat(pixels)) : at::cat(pixels));
    for (std::int64_t row = 0; row < features.rows; ++row) {
        keep(indices[row], features.row(row));
    }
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
                embedBatch(begin, std::min(begin + batch, count), load, store);
            }
        });
        return stop.stop_requested() ? Result<>(stopped()) : Result<>();
    });
}

} // namespace kindred
