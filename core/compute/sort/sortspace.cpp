#include "compute/sort/sortspace.h"

#include <numeric>
#include <set>

namespace kindred {
namespace {

constexpr std::int64_t kLinks = 10;

std::vector<std::int64_t> rowsOutsidePicksGroups(const SortInput& input, std::int64_t size)
{
    const TrainingInput& images = input.images;
    const GroupIds groups = numberGroups(images.poolGroups, images.pool.rows());
    const std::vector<float> weights = weightsWithinGroups(groups, images.pool.rows());
    std::set<std::int32_t> picked;
    for (const auto& [row, example] : images.picksInPool) {
        if (weights[row] < 1 && std::ranges::max(input.targets.row(example)) == 1) {
            picked.insert(groups[row]);
        }
    }
    std::vector<std::int64_t> all(size);
    std::ranges::iota(all, 0);
    std::vector<std::int64_t> unseen = all;
    std::erase_if(unseen, [&](std::int64_t row) {
        const auto example = images.picksInPool.find(row);
        return picked.contains(groups[row]) ||
               (example != images.picksInPool.end() && !images.steered.contains(example->second));
    });
    return 3 * std::ssize(unseen) > size + 3 ? unseen : all;
}

} // namespace

std::optional<SortSpace> SortSpace::create(const SortInput& input, const std::stop_token& stop)
{
    const TrainingInput& images = input.images;
    const std::int64_t size = std::min(images.pool.rows(), images.mostLearned);
    const auto sample =
        images.space && images.space->pool().size(0) == size
            ? *images.space
            : FeatureSpace::create(images.pool.first(size), images.parts, images.device, stop);
    if (!sample) {
        return std::nullopt;
    }
    std::vector<std::int64_t> rows(images.positives.rows(), size);
    for (const auto& [row, example] : images.picksInPool) {
        rows[example] = std::min(rows[example], row);
    }
    std::vector<std::int64_t> outside;
    for (std::int64_t example = 0; example < std::ssize(rows); ++example) {
        if (rows[example] == size) {
            rows[example] += std::ssize(outside);
            outside.push_back(example);
        }
    }

    SortSpace space(
        sample->extended(images.positives.chosen(outside)).forPositives(images.positives.matrix()));
    space.m_search = searchFor(size, images.device);
    space.m_sampleSize = size;
    space.m_exampleRows = at::tensor(rows);
    space.m_outside = outside;
    space.m_unseenRows = at::tensor(rowsOutsidePicksGroups(input, size));
    // In a small pool, ten neighbors would mostly be of other classes.
    const auto links = std::clamp<std::int64_t>(size / (4 * (input.targets.cols + 1)), 1, kLinks);
    const auto neighbors = space.m_features.neighbors(links, stop, space.m_search);
    if (!neighbors) {
        return std::nullopt;
    }
    space.link(neighbors->indices.cpu());
    return space;
}

void SortSpace::link(const Tensor& neighbors)
{
    // Each link counts in both directions.
    const Tensor own = at::arange(neighbors.size(0)).repeat_interleave(neighbors.size(1));
    const Tensor from = at::cat({own, neighbors.flatten()});
    m_linked = at::cat({neighbors.flatten(), own}).take(from.argsort(/*stable=*/true, 0));
    m_degrees = from.bincount();
    m_firstLinks = m_degrees.cumsum(0) - m_degrees;
}

Tensor SortSpace::scoresAlong(const Tensor& directions) const
{
    return m_features.pool().mm(directions).cpu();
}

Tensor SortSpace::whitened(const Tensor& directions, double ridge) const
{
    const double scarcity =
        static_cast<double>(directions.size(0)) / static_cast<double>(m_sampleSize);
    return m_features.whiten(directions, ridge * (1 + scarcity * scarcity));
}

Tensor SortSpace::directionsFor(const Tensor& scores, double ridge) const
{
    const Tensor& pool = m_features.pool();
    const Tensor centered = (scores - scores.mean(0)).to(pool.device());
    return whitened(centered.t().mm(pool).t() / pool.size(0), ridge);
}

Tensor SortSpace::diffused(const Tensor& scores, double reach, int steps) const
{
    const Tensor own = (1 - reach) * scores;
    const Tensor weights = reach / m_degrees.to(at::kFloat).unsqueeze(1);
    Tensor spread = scores.contiguous();
    for (int step = 0; step < steps; ++step) {
        spread =
            std::get<0>(at::embedding_bag(spread, m_linked, m_firstLinks)).mul_(weights).add_(own);
    }
    return spread;
}

Tensor SortSpace::standardized(const Tensor& scores) const
{
    const Tensor unseen = enoughRows(scores.index_select(0, m_unseenRows));
    return (scores - unseen.mean(0)) / unseen.std(0).clamp_min(1e-9);
}

} // namespace kindred
