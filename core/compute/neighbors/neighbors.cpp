#include "compute/neighbors/neighbors.h"

#ifdef KINDRED_WITH_FAISS
#include <faiss/utils/distances.h>
#endif

#include <algorithm>

namespace kindred {
namespace {

/// Queries go in blocks of about this many products, which lets a stop through.
constexpr std::int64_t kBlockProducts = 8'000'000'000;

/// Gives squared distances.
Nearest search(const Tensor& points, const Tensor& queries, std::int64_t k)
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

} // namespace

std::optional<Nearest> nearestIn(const Tensor& points, const Tensor& queries, std::int64_t k,
                                 const std::stop_token& stop)
{
    const Tensor rows = points.contiguous();
    const auto size = std::clamp<std::int64_t>(kBlockProducts / rows.numel(), 128, 4096);
    std::vector<Tensor> distances;
    std::vector<Tensor> indices;
    for (const Tensor& block : queries.split(size)) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        const Nearest found = search(rows, block.contiguous(), std::min(k, rows.size(0)));
        distances.push_back(found.distances);
        indices.push_back(found.indices);
    }
    return Nearest{at::cat(distances).clamp_min(0).sqrt(), at::cat(indices)};
}

std::optional<Nearest> nearestNeighbors(const Tensor& points, std::int64_t k,
                                        const std::stop_token& stop)
{
    return nearestIn(points, points, k + 1, stop).transform([](const Nearest& found) {
        return Nearest{found.distances.slice(1, 1), found.indices.slice(1, 1).contiguous()};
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
