#pragma once

#include "compute/neighbors/neighbors.h"

namespace kindred::spuna {

/// A growing set of points, and each query's nearest neighbors in it. Only new members are ever
/// searched, and merged into the lists so far. A member is not its own neighbor.
class Bank {
public:
    /// The queries are the first `queries` rows of `points` [M, d].
    Bank(Tensor points, std::int64_t queries, std::int64_t k, Search search = Search::Exact);

    /// Rows of `points`. Both return false if stopped, which leaves the bank unusable.
    bool add(const std::vector<std::int64_t>& rows, const std::stop_token& stop);
    bool remove(const std::vector<std::int64_t>& rows, const std::stop_token& stop);

    const std::vector<std::int64_t>& members() const { return m_members; }

    /// [queries]: the mean distance to the k nearest. With fewer, the farthest is repeated, and
    /// with none it is 0.
    Tensor meanDistances() const;
    /// For each query, the row of its nearest member, or -1.
    std::vector<std::int64_t> nearestMembers() const;

private:
    void forget();

    Tensor m_points;
    std::int64_t m_queries;
    std::int64_t m_k;
    Search m_search;
    std::vector<std::int64_t> m_members;
    /// Unfilled places are infinitely far.
    Nearest m_nearest;
};

/// -sum l ln l over the eigenvalues l of the covariance of `points` [n, d], scaled to sum to 1. It
/// is 0 where they do not vary.
double spectralEntropy(const Tensor& points);

} // namespace kindred::spuna
