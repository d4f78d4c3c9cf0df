#include "compute/drift/discriminant.h"

#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"
#include "compute/priors/prior.h"
#include "compute/training/narrow.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

constexpr double kTiny = 1e-12;
/// The plain direction keeps this weight, and the weights assume twice the estimated share. Both
/// keep the refinement from narrowing to the plainest kind of shift.
constexpr double kPlainWeight = 0.2;
constexpr double kMinShare = 0.03;
constexpr double kMaxShare = 0.9;

/// A direction as a weight for each row, and each row's score along it without its own term, which
/// would only confirm its weight.
struct WeightedSum {
    Tensor weights;
    Tensor scores;
};

/// Makes such directions from the reference's rows and then the pool's.
class WeightedSums {
public:
    WeightedSums(const Tensor& rows, std::int64_t reference, const Tensor& chosen)
        : m_rows(rows.contiguous()), m_chosen(chosen),
          m_lengths(mapRows(
              rows, [](const Tensor& block) { return block.square().sum(1); }, chosen)),
          m_reference(reference)
    {
    }

    Tensor ofReference(const Tensor& values) const { return values.slice(0, 0, m_reference); }
    Tensor ofPool(const Tensor& values) const { return values.slice(0, m_reference); }

    Tensor direction(const Tensor& weights) const
    {
        return sumOfRows(m_rows, weights.unsqueeze(1), m_chosen).flatten();
    }

    WeightedSum atUnitDeviation(const WeightedSum& sum) const
    {
        const Tensor deviation = ofReference(sum.scores).std(false).clamp_min(kTiny);
        return {sum.weights / deviation, sum.scores / deviation};
    }

    /// At unit deviation.
    WeightedSum with(const Tensor& weights) const
    {
        const Tensor scores = timesNarrow(m_rows, direction(weights).unsqueeze(1), m_chosen);
        return atUnitDeviation({weights, scores.flatten() - weights * m_lengths});
    }

    WeightedSum differenceOfMeans() const
    {
        const auto evenly = [](const Tensor& rows) { return at::ones_like(rows) / rows.size(0); };
        return with(at::cat({evenly(ofReference(m_lengths)), -evenly(ofPool(m_lengths))}));
    }

private:
    Tensor m_rows;
    Tensor m_chosen;
    Tensor m_lengths;
    std::int64_t m_reference;
};

} // namespace

Model standardiser(const Tensor& rows)
{
    const auto [deviation, mean] = at::std_mean(enoughRows(rows), {0}, false);
    const Tensor scale = 1 / deviation.clamp_min(1e-3 * deviation.mean().item<double>() + kTiny);
    return {{.kind = Layer::Kind::Add, .bias = toMatrix(-mean)},
            {.kind = Layer::Kind::Scale, .weight = toMatrix(scale)},
            {.kind = Layer::Kind::Normalize}};
}

Whitener::Whitener(const Tensor& rows) : m_mean(rows.mean(0))
{
    const Tensor sample = enoughRows(rows);
    const Tensor covariance = scatterOf(sample, m_mean) / sample.size(0);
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

Discriminant fitDiscriminant(const Tensor& rows, std::int64_t reference, int refinements,
                             const Tensor& evidence, const Tensor& chosen)
{
    const WeightedSums sums(rows, reference, chosen);
    const WeightedSum plain = sums.differenceOfMeans();
    WeightedSum sum = plain;
    const double estimate = std::clamp(1 - priorFromBestBin(toVector(sums.ofReference(sum.scores)),
                                                            toVector(sums.ofPool(sum.scores)))
                                               .value,
                                       kMinShare, kMaxShare);
    const double share = std::min(2 * estimate, std::max(0.5, estimate));
    for (int round = 0; round < refinements; ++round) {
        // The chance of being shifted, were the two kinds normal and `gap` deviations apart.
        const Tensor distance = sums.ofReference(sum.scores).mean() - sums.ofPool(sum.scores);
        const double gap = std::clamp(distance.mean().item<double>() / share, 1.0, 3.0);
        const Tensor odds = gap * distance - gap * gap / 2 + std::log(share / (1 - share));
        const Tensor shifted = (evidence.defined() ? odds + evidence : odds).sigmoid();
        const Tensor all = at::constant_pad_nd(shifted, {reference, 0});
        const WeightedSum refined = sums.with(all.mean() - all);
        sum = sums.atUnitDeviation({at::lerp(refined.weights, plain.weights, kPlainWeight),
                                    at::lerp(refined.scores, plain.scores, kPlainWeight)});
    }
    return {sums.direction(sum.weights), -sums.ofReference(sum.scores).mean()};
}

std::optional<Tensor> outlierEvidence(const Features& reference, const Features& pool,
                                      Device device, const std::stop_token& stop)
{
    constexpr std::int64_t kMaxInBank = 2000;
    constexpr std::int64_t kNeighbor = 10;
    const Tensor bank = *mapRows(reference.first(kMaxInBank), torchDevice(device), unitRows);
    const auto own = nearestIn(bank, bank, kNeighbor + 1, stop);
    const auto others = nearestIn(bank, pool, unitRows, kNeighbor, stop, Search::Exact);
    if (!own || !others) {
        return std::nullopt;
    }
    const auto [deviation, mean] = at::std_mean(own->distances.select(1, -1));
    const Tensor z = (others->distances.select(1, -1) - mean) / deviation.clamp_min(kTiny);
    // Within the usual range, distance is ruled by content and would only add noise.
    return 2 * (z - 1.5).clamp(0, 3);
}

} // namespace kindred
