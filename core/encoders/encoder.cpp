#include "encoders/encoder.h"

#include "compute/tensors.h"
#include "encoders/squash.h"
#include "encoders/vit/vitconfig.h"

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

/// Row by row, each of the encoder's own size.
std::vector<RgbImage> tilesOf(EncoderInput& input)
{
    constexpr int kSide = kEncoderInputSize;
    const auto [columns, rows] = input.grid;
    const Tensor tiles = squash(input.detailed, rows * kSide, columns * kSide)
                             .reshape({3, rows, kSide, columns, kSide})
                             .permute({1, 3, 2, 4, 0})
                             .reshape({input.grid.count(), -1})
                             .contiguous();
    std::vector<RgbImage> images;
    for (const Tensor& tile : tiles.unbind()) {
        const std::span bytes(tile.const_data_ptr<std::uint8_t>(), tile.numel());
        images.push_back({kSide, kSide, {bytes.begin(), bytes.end()}});
    }
    return images;
}

} // namespace

void Encoder::embedBatch(std::size_t begin, std::size_t end, const Load& load,
                         const Store& store) const
{
    std::vector<std::size_t> indices;
    std::vector<RgbImage> images;
    // Of the images that are cut into tiles, by their rows in the batch.
    std::map<std::int64_t, Matrix> patchesOfTiles;
    for (std::size_t index = begin; index < end; ++index) {
        auto input = load(index);
        if (!input) {
            continue;
        }
        if (input->grid.count() > 1) {
            std::vector<RgbImage> tiles = tilesOf(*input);
            patchesOfTiles[std::ssize(images)] =
                std::move(encodeTiles(tiles).at(EncoderOutput::Patches));
        }
        indices.push_back(index);
        images.push_back(std::move(input->whole));
    }
    const Batch batch = images.empty() ? Batch() : encode(images);
    for (std::int64_t row = 0; row < std::ssize(indices); ++row) {
        Encoding encoding;
        for (const auto& [output, values] : batch) {
            encoding[output] = values.row(row);
        }
        if (patchesOfTiles.contains(row)) {
            encoding[EncoderOutput::Patches] = patchesOfTiles[row].values;
        }
        if (const auto stored = store(indices[row], encoding); !stored) {
            throw std::runtime_error(stored.error().message);
        }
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
