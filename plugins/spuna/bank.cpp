#include "spuna/bank.h"

#include "compute/blocks.h"

#include <algorithm>
#include <set>

namespace kindred::spuna {

Bank::Bank(Tensor points, std::int64_t queries, std::int64_t k, Search search)
    : m_points(std::move(points)), m_queries(queries), m_k(k), m_search(search)
{
    forget();
}

void Bank::forget()
{
    m_members.clear();
    m_nearest = {m_points.new_full({m_queries, m_k}, INFINITY),
                 m_points.new_full({m_queries, m_k}, -1, at::kLong)};
}

bool Bank::add(const std::vector<std::int64_t>& rows, const std::stop_token& stop)
{
    if (rows.empty()) {
        return true;
    }
    const Tensor added = indexTensor(rows, m_points);
    const auto found = nearestIn(m_points.index_select(0, added), m_points.slice(0, 0, m_queries),
                                 m_k + 1, stop, m_search);
    if (!found) {
        return false;
    }
    const Tensor indices = added.take(found->indices);
    const Tensor self = indices == at::arange(m_queries, indices.options()).unsqueeze(1);
    const auto [distances, order] =
        at::cat({m_nearest.distances, found->distances.masked_fill(self, INFINITY)}, 1)
            .topk(m_k, 1, false);
    m_nearest = {distances, at::cat({m_nearest.indices, indices}, 1).gather(1, order)};
    m_members.insert(m_members.end(), rows.begin(), rows.end());
    return true;
}

bool Bank::remove(const std::vector<std::int64_t>& rows, const std::stop_token& stop)
{
    const std::set<std::int64_t> leaving(rows.begin(), rows.end());
    std::vector<std::int64_t> staying = m_members;
    if (std::erase_if(staying, [&](std::int64_t row) { return leaving.contains(row); }) == 0) {
        return true;
    }
    forget();
    return add(staying, stop);
}

Tensor Bank::meanDistances() const
{
    return std::get<0>(m_nearest.distances.nan_to_num(0, 0).cummax(1)).mean(1);
}

std::vector<std::int64_t> Bank::nearestMembers() const
{
    return toIndices(
        m_nearest.indices.select(1, 0).masked_fill(m_nearest.distances.select(1, 0).isinf(), -1));
}

double spectralEntropy(const Tensor& points)
{
    if (points.size(0) < 2) {
        return 0;
    }
    // Either product has the covariance's nonzero eigenvalues, so take the smaller.
    const Tensor mean = points.mean(0);
    const Tensor product = points.size(0) < points.size(1) ? (points - mean).mm((points - mean).t())
                                                           : scatterOf(points, mean);
    const Tensor values = at::linalg_eigvalsh(product).to(at::kDouble).clamp_min(0);
    return at::special_entr(values / values.sum().clamp_min(1e-30)).sum().item<double>();
}

} // namespace kindred::spuna
