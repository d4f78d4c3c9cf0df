#include "compute/blocks.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace kindred {
namespace {

constexpr std::int64_t kBlockRows = 256;
constexpr std::int64_t kGpuFactor = 32;

using BlockAt = std::function<Tensor(std::int64_t first, std::int64_t end)>;

std::optional<Tensor> joinBlocks(std::int64_t rows, at::Device device, const BlockAt& blockAt,
                                 const std::stop_token& stop)
{
    // The first block gives the result's shape.
    const std::int64_t head = std::min(rows, kBlockRows);
    const Tensor start = blockAt(0, head);
    auto shape = start.sizes().vec();
    shape.front() = rows;
    const Tensor joined = start.new_empty(shape);
    joined.slice(0, 0, head).copy_(start);
    const bool whole =
        forBlocks(rows - head, kBlockRows, device, stop, [&](std::int64_t first, std::int64_t end) {
            joined.slice(0, head + first, head + end).copy_(blockAt(head + first, head + end));
        });
    return whole ? std::optional(joined) : std::nullopt;
}

} // namespace

bool forBlocks(std::int64_t rows, std::int64_t size, at::Device device, const std::stop_token& stop,
               const std::function<void(std::int64_t, std::int64_t)>& work)
{
    size *= device.is_cpu() ? 1 : kGpuFactor;
    const std::int64_t blocks = (rows + size - 1) / size;
    const auto one = [&](std::int64_t block) {
        if (!stop.stop_requested()) {
            work(block * size, std::min(rows, (block + 1) * size));
        }
    };
    if (device.is_cpu() && blocks > 1) {
        inParallel(blocks, one);
    } else {
        std::ranges::for_each(std::views::iota(std::int64_t{0}, blocks), one);
    }
    return !stop.stop_requested();
}

Tensor blockOf(const Features& features, std::int64_t first, std::int64_t end, at::Device device)
{
    const Tensor block =
        at::empty({end - first, features.cols()}, features.isHalf() ? at::kHalf : at::kFloat);
    const auto bytes = static_cast<std::size_t>(features.cols() * block.element_size());
    auto* target = static_cast<std::byte*>(block.mutable_data_ptr());
    for (std::int64_t row = first; row < end; ++row, target += bytes) {
        std::memcpy(target, features.start(row), bytes);
    }
    return block.to(device).to(at::kFloat);
}

void fillRows(const Tensor& target, const Features& features)
{
    forBlocks(features.rows(), kBlockRows, target.device(), {},
              [&](std::int64_t first, std::int64_t end) {
                  target.slice(0, first, end).copy_(blockOf(features, first, end, target.device()));
              });
}

std::optional<Tensor> mapRows(const Features& features, at::Device device, const RowMap& map,
                              const std::stop_token& stop)
{
    return joinBlocks(
        features.rows(), device,
        [&](std::int64_t first, std::int64_t end) {
            return map(blockOf(features, first, end, device));
        },
        stop);
}

Tensor mapRows(const Tensor& x, const RowMap& map, const Tensor& rows)
{
    return *joinBlocks((rows.defined() ? rows : x).size(0), x.device(),
                       [&](std::int64_t first, std::int64_t end) {
                           return map(rows.defined() ? x.index_select(0, rows.slice(0, first, end))
                                                     : x.slice(0, first, end));
                       },
                       {});
}

void mapInPlace(const Tensor& x, const RowMap& map)
{
    forBlocks(x.size(0), kBlockRows, x.device(), {}, [&](std::int64_t first, std::int64_t end) {
        const Tensor block = x.slice(0, first, end);
        block.copy_(map(block));
    });
}

Tensor scatterOf(const Tensor& x, const Tensor& mean)
{
    Tensor scatter = x.new_zeros({x.size(1), x.size(1)});
    for (const Tensor& block : x.split(16 * kBlockRows)) {
        const Tensor centred = block - mean;
        scatter.addmm_(centred.t(), centred);
    }
    return scatter;
}

Tensor enoughRows(const Tensor& x)
{
    constexpr std::int64_t kMax = 32'000;
    return x.slice(0, 0, x.size(0), (x.size(0) - 1) / kMax + 1);
}

} // namespace kindred
