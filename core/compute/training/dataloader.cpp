#include "compute/training/dataloader.h"

#include "compute/training/contrast.h"

#include <cmath>

namespace kindred {
namespace {

/// Of the positives and of the pool. Both come in a random order.
constexpr std::int64_t kStatisticsRows = 64;

/// Brings each plane to mean 0 and deviation 1. Grey images get a single plane.
Model pixelLayers(const Matrix& sample, int side)
{
    const Tensor planes = viewOf(sample).view({-1, 3, side, side});
    const bool grey = planes.eq(planes.slice(1, 0, 1)).all().item<bool>();
    const auto [deviation, mean] = at::std_mean(planes.slice(1, 0, grey ? 1 : 3), {0, 2, 3}, false);
    const Tensor scale = 1 / deviation.clamp_min(0.01);
    const Tensor weight = grey ? scale.expand({1, 3}) / 3 : at::diag(scale);
    return {{.kind = Layer::Kind::Planes, .parts = side},
            {Layer::Kind::Convolve, 1, toMatrix(weight), toMatrix(-mean * scale)}};
}

} // namespace

DataLoader::DataLoader(const Problem& problem)
    : m_problem(&problem), m_count(problem.positives->rows + problem.pool->rows())
{
    if (problem.network == nullptr) {
        const Contrast& contrast = *problem.contrast;
        const std::int64_t width = contrast.pool.size(1);
        m_layers = joined(
            contrast.layers,
            {{.kind = Layer::Kind::Scale, .weight = toMatrix(at::full(width, std::sqrt(width)))}});
        m_held = at::cat({contrast.positives, contrast.pool}).mul_(std::sqrt(width));
        m_shape = {width};
        m_blockRows = rowsAtOnce(width, problem.device);
        return;
    }
    const NetworkWork& work = *problem.network;
    const Tensor rows = at::arange(m_count);
    const Matrix sample = work.read(
        toIndices(at::cat({rows.slice(0, 0, kStatisticsRows), rows.slice(0, -kStatisticsRows)})));
    if (work.kind != NetworkKind::Tuned) {
        m_layers = pixelLayers(sample, work.side);
    }
    const Tensor first = forward(m_layers, viewOf(sample).slice(0, 0, 1));
    m_shape = first.sizes().slice(1).vec();
    m_blockRows = rowsAtOnce(sample.cols, problem.device);
}

bool DataLoader::hold(const std::stop_token& stop, std::int64_t mostBytes)
{
    if (m_held.defined() || m_count * c10::multiply_integers(m_shape) * 4 > mostBytes) {
        return true;
    }
    std::vector<std::int64_t> shape{m_count};
    std::ranges::copy(m_shape, std::back_inserter(shape));
    const Tensor all = at::empty(shape, torchDevice(m_problem->device));
    for (std::int64_t first = 0; first < m_count; first += m_blockRows) {
        if (stop.stop_requested()) {
            return false;
        }
        m_problem->network->progress("Reading images", first, m_count);
        const std::int64_t end = std::min(m_count, first + m_blockRows);
        all.slice(0, first, end).copy_(read(at::arange(first, end)));
    }
    m_held = all;
    return true;
}

std::future<Tensor> DataLoader::request(const Tensor& rows) const
{
    if (m_held.defined()) {
        return std::async(std::launch::deferred, [this, rows] {
            return m_held.index_select(0, rows.to(m_held.device()));
        });
    }
    // Only the reading leaves this thread. Tensor work there would start a second team of threads.
    auto inputs = std::async(std::launch::async, [this, indices = toIndices(rows)] {
        return m_problem->network->read(indices);
    });
    return std::async(std::launch::deferred, [this, inputs = std::move(inputs)]() mutable {
        const Matrix matrix = inputs.get();
        return forward(m_layers,
                       viewOf(matrix).to(torchDevice(m_problem->device), at::kFloat, false, true));
    });
}

Tensor DataLoader::logitsOf(const Model& model, const Tensor& rows,
                            const std::function<bool(std::int64_t)>& goOn) const
{
    const auto layers = liveOn(model, torchDevice(m_problem->device));
    const std::vector<Tensor> blocks = rows.split(m_blockRows);
    std::vector<Tensor> logits;
    std::future<Tensor> next = request(blocks.front());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (!goOn(std::ssize(logits) * m_blockRows)) {
            return {};
        }
        const Tensor x = next.get();
        if (i + 1 < blocks.size()) {
            next = request(blocks[i + 1]);
        }
        logits.push_back(forwardLive(layers, x).flatten());
    }
    return at::cat(logits).cpu();
}

} // namespace kindred
