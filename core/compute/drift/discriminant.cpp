#include "compute/drift/discriminant.h"

#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"
#include "compute/priors/prior.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

constexpr double kTiny = 1e-12;
/// The plain direction keeps this weight, and the weights assume twice the estimated share. Both
/// keep the refinement from narrowing to the plainest kind of shift.
constexpr double kPlainWeight = 0.2;
constexpr double kLeastShare = 0.03;
constexpr double kMostShare = 0.9;

/// Directions that are weighted sums of the rows: the reference's first, then the pool's.
class WeightedSums {
public:
    WeightedSums(const Tensor& reference, const Tensor& pool)
        : m_rows(at::cat({reference, pool})), m_lengths(m_rows.square().sum(1)),
          m_reference(reference.size(0))
    {
    }

    Tensor direction(const Tensor& weights) const { return m_rows.t().mv(weights); }
    Tensor ofReference(const Tensor& values) const { return values.slice(0, 0, m_reference); }
    Tensor ofPool(const Tensor& values) const { return values.slice(0, m_reference); }

    /// Each row's score without its own term, which would only confirm its weight.
    Tensor leftOut(const Tensor& weights) const
    {
        return m_rows.mv(direction(weights)) - weights * m_lengths;
    }

    Tensor atUnitDeviation(const Tensor& weights) const
    {
        return weights / ofReference(leftOut(weights)).std(false).clamp_min(kTiny);
    }

private:
    Tensor m_rows;
    Tensor m_lengths;
    std::int64_t m_reference;
};

} // namespace

Whitener::Whitener(const Tensor& rows) : m_mean(rows.mean(0))
{
    const Tensor centred = rows - m_mean;
    const Tensor covariance = centred.t().mm(centred) / rows.size(0);
    const double ridge =
        std::max(1.0, 2.0 * static_cast<double>(rows.size(1)) / static_cast<double>(rows.size(0)));
    covariance.diagonal() += ridge * covariance.diagonal().mean().clamp_min(kTiny);
    m_transform = at::linalg_solve_triangular(at::linalg_cholesky(covariance),
                                              at::eye(rows.size(1), rows.options()), false)
                      .t();
}

Discriminant Whitener::unwhitened(const Discriminant& score) const
{
    const Tensor weight = m_transform.mv(score.weight);
    return {weight, score.bias - weight.dot(m_mean)};
}

Discriminant fitDiscriminant(const Tensor& reference, const Tensor& pool, int refinements,
                             const Tensor& evidence)
{
    const WeightedSums sums(reference, pool);
    const auto evenly = [](const Tensor& rows) {
        return rows.new_ones(rows.size(0)) / rows.size(0);
    };
    const Tensor plain = sums.atUnitDeviation(at::cat({evenly(reference), -evenly(pool)}));
    Tensor weights = plain;
    Tensor scores = sums.leftOut(weights);
    const double estimate = std::clamp(
        1 - priorFromBestBin(toVector(sums.ofReference(scores)), toVector(sums.ofPool(scores)))
                .value,
        kLeastShare, kMostShare);
    const double share = std::min(2 * estimate, std::max(0.5, estimate));
    for (int round = 0; round < refinements; ++round) {
        // The chance of being shifted, were the two kinds normal and `gap` deviations apart.
        const Tensor distance = sums.ofReference(scores).mean() - sums.ofPool(scores);
        const double gap = std::clamp(distance.mean().item<double>() / share, 1.0, 3.0);
        const Tensor odds = gap * distance - gap * gap / 2 + std::log(share / (1 - share));
        const Tensor shifted = (evidence.defined() ? odds + evidence : odds).sigmoid();
        const Tensor all = at::constant_pad_nd(shifted, {reference.size(0), 0});
        weights = sums.atUnitDeviation(
            at::lerp(sums.atUnitDeviation(all.mean() - all), plain, kPlainWeight));
        scores = sums.leftOut(weights);
    }
    return {sums.direction(weights), -sums.ofReference(scores).mean()};
}

std::optional<Tensor> outlierEvidence(const Tensor& reference, const Tensor& pool,
                                      const std::stop_token& stop)
{
    constexpr std::int64_t kMostInBank = 2000;
    constexpr std::int64_t kNeighbor = 10;
    const Tensor bank = unitRows(reference.slice(0, 0, kMostInBank));
    const auto own = nearestIn(bank, bank, kNeighbor + 1, stop);
    const auto others = nearestIn(bank, unitRows(pool), kNeighbor, stop);
    if (!own || !others) {
        return std::nullopt;
    }
    const auto [deviation, mean] = at::std_mean(own->distances.select(1, -1));
    const Tensor z = (others->distances.select(1, -1) - mean) / deviation.clamp_min(kTiny);
    // Within the usual range, distance is ruled by content and would only add noise.
    return 2 * (z - 1.5).clamp(0, 3);
}

} // namespace kindred
