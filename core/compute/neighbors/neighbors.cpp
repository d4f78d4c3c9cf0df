#include "compute/neighbors/neighbors.h"

#ifdef KINDRED_WITH_FAISS
#include <faiss/utils/distances.h>
#endif

namespace kindred {
namespace {

constexpr std::int64_t kQueryBlock = 1024;

Tensor search(const Tensor& queries, const Tensor& points, std::int64_t k)
{
#ifdef KINDRED_WITH_FAISS
    if (points.is_cpu()) {
        const Tensor cosines = at::empty({queries.size(0), k}, at::kFloat);
        Tensor indices = at::empty({queries.size(0), k}, at::kLong);
        faiss::knn_inner_product(queries.const_data_ptr<float>(), points.const_data_ptr<float>(),
                                 points.size(1), queries.size(0), points.size(0), k,
                                 cosines.data_ptr<float>(), indices.data_ptr<std::int64_t>());
        return indices;
    }
#endif
    return std::get<1>(queries.mm(points.t()).topk(k));
}

} // namespace

std::optional<Tensor> nearestNeighbors(const Tensor& points, std::int64_t k,
                                       const std::stop_token& stop)
{
    const Tensor rows = points.contiguous();
    std::vector<Tensor> found;
    for (const Tensor& queries : rows.split(kQueryBlock)) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        found.push_back(search(queries, rows, k + 1).slice(1, 1));
    }
    return at::cat(found);
}

Tensor smoothed(Tensor scores, const Tensor& neighbors)
{
    for (int round = 0; round < 2; ++round) {
        scores = (scores + at::embedding(scores, neighbors).mean(1)) / 2;
    }
    return scores;
}

} // namespace kindred
