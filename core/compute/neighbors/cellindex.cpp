#include "compute/neighbors/cellindex.h"

#include "compute/fastpaths.h"

#include <faiss/utils/Heap.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred {
namespace {

constexpr std::int64_t kProbes = 8;
/// Bounds one product, where a cell is crowded with copies.
constexpr std::int64_t kMaxPairs = 1 << 18;

std::int64_t cellsFor(std::int64_t points)
{
    return std::llround(1.5 * std::sqrt(points));
}

/// Offers each of a cell's points to a heap of the `k` nearest.
void offer(std::span<const float> distances, const faiss::idx_t* ids, std::int64_t k, float* heap,
           faiss::idx_t* heapIds)
{
    float farthest = heap[0];
    for (std::size_t i = 0; i < distances.size(); ++i) {
        if (distances[i] < farthest) {
            faiss::maxheap_replace_top(k, heap, heapIds, distances[i], ids[i]);
            farthest = heap[0];
        }
    }
}

} // namespace

bool CellIndex::pays(std::int64_t points, std::int64_t queries)
{
    return points >= 1000 && queries >= 20 * cellsFor(points);
}

CellIndex::CellIndex(const Tensor& points, const std::stop_token& stop)
    : m_centres(points.size(1)), m_cells(&m_centres, points.size(1), cellsFor(points.size(0)))
{
    m_cells.nprobe = kProbes;
    m_cells.cp.niter = 6;
    m_cells.cp.min_points_per_centroid = 1;
    m_cells.cp.max_points_per_centroid = 32;
    m_cells.train(points.size(0), points.const_data_ptr<float>());
    std::vector<faiss::idx_t> cells;
    for (const Tensor& block : points.split(16'384)) {
        if (stop.stop_requested()) {
            return;
        }
        cells.resize(cells.size() + block.size(0));
        m_centres.assign(block.size(0), block.const_data_ptr<float>(),
                         &*(cells.end() - block.size(0)));
    }
    // Cells that grew as they were filled would take half as much memory again.
    std::vector<std::size_t> sizes(m_cells.nlist);
    for (const faiss::idx_t cell : cells) {
        ++sizes.at(cell);
    }
    for (std::size_t cell = 0; cell < m_cells.nlist; ++cell) {
        m_cells.invlists->resize(cell, sizes[cell]);
        m_cells.invlists->resize(cell, 0);
    }
    m_cells.add_core(points.size(0), points.const_data_ptr<float>(), nullptr, cells.data());
    for (std::size_t cell = 0; cell < m_cells.nlist; ++cell) {
        m_lengths.push_back(pointsIn(cell).square().sum(1));
    }
}

Tensor CellIndex::pointsIn(std::int64_t cell) const
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): LibTorch has no read-only view.
    return at::from_blob(const_cast<std::uint8_t*>(m_cells.invlists->get_codes(cell)),
                         {static_cast<std::int64_t>(m_cells.get_list_size(cell)), m_cells.d},
                         at::kFloat);
}

std::int64_t CellIndex::queriesAtOnce() const
{
    return std::max<std::int64_t>(2048, 128 * std::ssize(m_lengths) / kProbes);
}

/// For each cell, the queries that look in it. A query goes on past its first cells until they hold
/// `k` points.
std::vector<std::vector<std::int64_t>> CellIndex::visitors(const Tensor& queries,
                                                           std::int64_t k) const
{
    std::vector<std::vector<std::int64_t>> found(m_lengths.size());
    std::vector<std::int64_t> all(queries.size(0));
    std::ranges::iota(all, 0);
    Tensor asked = queries;
    for (std::int64_t probes = kProbes; !all.empty(); probes *= 4) {
        probes = std::min(probes, std::ssize(found));
        std::vector<faiss::idx_t> cells(all.size() * probes);
        m_centres.assign(std::ssize(all), asked.const_data_ptr<float>(), cells.data(), probes);
        if (std::ranges::contains(cells, -1)) {
            throw std::runtime_error("Neighbors cannot be found among features that are NaN.");
        }
        std::vector<std::int64_t> wanting;
        for (std::size_t i = 0; i < all.size(); ++i) {
            const auto own = std::span(cells).subspan(i * probes, probes);
            const auto size = [this](faiss::idx_t cell) { return m_lengths[cell].numel(); };
            if (std::transform_reduce(own.begin(), own.end(), 0L, std::plus(), size) < k) {
                wanting.push_back(all[i]);
                continue;
            }
            for (const faiss::idx_t cell : own) {
                found[cell].push_back(all[i]);
            }
        }
        all = wanting;
        asked = queries.index_select(0, indexTensor(all, queries));
    }
    return found;
}

Nearest CellIndex::search(const Tensor& queries, std::int64_t k) const
{
    const std::int64_t count = queries.size(0);
    const Nearest found{at::full({count, k}, INFINITY), at::full({count, k}, -1, at::kLong)};
    auto* heaps = found.distances.mutable_data_ptr<float>();
    auto* ids = found.indices.mutable_data_ptr<std::int64_t>();
    if (!usesFastPath(FastPath::CellSearch)) {
        m_cells.search(count, queries.const_data_ptr<float>(), k, heaps, ids);
        // FAISS gives -1 where the cells that it visits hold too few points.
        return {found.distances, found.indices.clamp_min(0)};
    }
    const auto byCell = visitors(queries, k);
    for (std::int64_t cell = 0; cell < std::ssize(byCell); ++cell) {
        const std::int64_t size = m_lengths[cell].numel();
        const std::int64_t step = kMaxPairs / (size + 1) + 1;
        for (auto rest = std::span(byCell[cell]); size > 0 && !rest.empty();) {
            const auto rows = rest.first(std::min<std::size_t>(step, rest.size()));
            rest = rest.subspan(rows.size());
            const Tensor chosen = at::tensor(at::IntArrayRef(rows.data(), rows.size()), at::kLong);
            // A query's own length does not affect its order, and is added at the end.
            const Tensor partial = at::addmm(m_lengths[cell], queries.index_select(0, chosen),
                                             pointsIn(cell).t(), 1, -2);
            const auto* distances = partial.const_data_ptr<float>();
            for (const std::int64_t row : rows) {
                offer(std::span(distances, size), m_cells.invlists->get_ids(cell), k,
                      heaps + row * k, ids + row * k);
                distances += size;
            }
        }
    }
    for (std::int64_t row = 0; row < count; ++row) {
        faiss::maxheap_reorder(k, heaps + row * k, ids + row * k);
    }
    return {found.distances + queries.square().sum(1, true), found.indices};
}

} // namespace kindred
