#include "compute/neighbors/neighbors.h"

#ifdef KINDRED_WITH_FAISS
#include "compute/neighbors/cellindex.h"

#include <faiss/utils/distances.h>
#endif

#include <algorithm>

namespace kindred {
namespace {

/// Queries go in blocks of about this many products, which lets a stop through.
constexpr std::int64_t kBlockProducts = 8'000'000'000;

using QueriesAt = std::function<Tensor(std::int64_t first, std::int64_t end)>;

/// Gives squared distances.
Nearest searchExactly(const Tensor& points, const Tensor& queries, std::int64_t k)
{
#ifdef KINDRED_WITH_FAISS
    if (points.is_cpu()) {
        Nearest found{at::empty({queries.size(0), k}, at::kFloat),
                      at::empty({queries.size(0), k}, at::kLong)};
        faiss::knn_L2sqr(queries.const_data_ptr<float>(), points.const_data_ptr<float>(),
                         points.size(1), queries.size(0), points.size(0), k,
                         found.distances.data_ptr<float>(), found.indices.data_ptr<std::int64_t>());
        return found;
    }
#endif
    const auto [partial, indices] =
        at::addmm(points.square().sum(1), queries, points.t(), 1, -2).topk(k, 1, false);
    return {partial + queries.square().sum(1, true), indices};
}

std::optional<Nearest> nearestOf(const Tensor& points, std::int64_t queries,
                                 const QueriesAt& queriesAt, std::int64_t k,
                                 const std::stop_token& stop, [[maybe_unused]] Search search)
{
    const Tensor rows = points.contiguous();
    k = std::min(k, rows.size(0));
    Nearest all{rows.new_empty({queries, k}), rows.new_empty({queries, k}, at::kLong)};
    const auto keep = [&](const Nearest& found, std::int64_t first, std::int64_t end) {
        all.distances.slice(0, first, end).copy_(found.distances.clamp_min(0).sqrt());
        all.indices.slice(0, first, end).copy_(found.indices);
    };
#ifdef KINDRED_WITH_FAISS
    if (search == Search::Approximate && rows.is_cpu() && CellIndex::pays(rows.size(0), queries)) {
        const CellIndex index(rows, stop);
        forBlocks(queries, index.queriesAtOnce(), at::kCPU, stop,
                  [&](std::int64_t first, std::int64_t end) {
                      keep(index.search(queriesAt(first, end).contiguous(), k), first, end);
                  });
        return stop.stop_requested() ? std::nullopt : std::optional(all);
    }
#endif
    const auto size = std::clamp<std::int64_t>(kBlockProducts / rows.numel(), 128, 4096);
    for (std::int64_t first = 0; first < queries; first += size) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        const std::int64_t end = std::min(queries, first + size);
        keep(searchExactly(rows, queriesAt(first, end).contiguous(), k), first, end);
    }
    return all;
}

} // namespace

Search searchFor([[maybe_unused]] std::int64_t images, [[maybe_unused]] Device device)
{
#ifdef KINDRED_WITH_FAISS
    if (images > kMaxSearchedExactly && device == Device::Cpu) {
        return Search::Approximate;
    }
#endif
    return Search::Exact;
}

std::optional<Nearest> nearestIn(const Tensor& points, const Tensor& queries, std::int64_t k,
                                 const std::stop_token& stop, Search search)
{
    return nearestOf(
        points, queries.size(0),
        [&](std::int64_t first, std::int64_t end) { return queries.slice(0, first, end); }, k, stop,
        search);
}

std::optional<Nearest> nearestIn(const Tensor& points, const Features& queries,
                                 const RowMap& prepare, std::int64_t k, const std::stop_token& stop,
                                 Search search)
{
    return nearestOf(
        points, queries.rows(),
        [&](std::int64_t first, std::int64_t end) {
            return prepare(blockOf(queries, first, end, points.device()));
        },
        k, stop, search);
}

std::optional<Nearest> nearestNeighbors(const Tensor& points, std::int64_t k,
                                        const std::stop_token& stop, Search search)
{
    return nearestIn(points, points, k + 1, stop, search).transform([](const Nearest& found) {
        return Nearest{found.distances.slice(1, 1), found.indices.slice(1, 1)};
    });
}

Tensor smoothed(Tensor scores, const Tensor& neighbors)
{
    for (int round = 0; round < 2; ++round) {
        scores = (scores + at::embedding(scores, neighbors).mean(1)) / 2;
    }
    return scores;
}

} // namespace kindred
