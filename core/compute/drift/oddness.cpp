#include "compute/drift/oddness.h"

#include "compute/drift/verdict.h"
#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace kindred {
namespace {

constexpr int kNeighbors = 3;
/// The bank goes into every saved model, and each image is compared with all of it.
constexpr std::int64_t kMaxBank = 1000;
/// Logits per unit of the scale. The steep slope below the threshold gives usual images a score
/// near 0, so that they do not hide what a trained model says of them.
constexpr float kSlopeAbove = 2;
constexpr float kSlopeBelow = 12;

/// A usual spread of the distance counts for this much of a usual spread of the heat.
constexpr double kDistanceWeight = 0.3;

Tensor upperSpread(const Tensor& values)
{
    return values.quantile(0.9) - values.median();
}

/// `distances` is [rows, bank], and `groups` [rows] starts with the bank's rows.
Tensor oddnessWithoutOwnGroup(const Tensor& distances, const Tensor& groups)
{
    const std::int64_t bank = distances.size(1);
    Tensor leftOut = groups.unsqueeze(1).eq(groups.slice(0, 0, bank));
    // A group that is most of the reference leaves out only the nearer half of it.
    const Tensor dominant = leftOut.sum(1, true).gt(bank / 2);
    if (dominant.any().item<bool>()) {
        leftOut &= ~dominant | distances.argsort().argsort().lt(bank / 2);
    }
    return std::get<0>(distances.masked_fill(leftOut, INFINITY).topk(kNeighbors, 1, false)).mean(1);
}

} // namespace

Result<Oddness> Oddness::fit(const GroupedFeatures& reference, Device device,
                             const std::stop_token& stop, std::span<const float> heats)
{
    if (const std::int64_t size = reference.features.rows(); size < kMinToTrain) {
        return failure(std::format("Too few images to tell: the reference has {} distinct {}. "
                                   "Drift needs at least {}, and does well from a hundred.",
                                   size, size == 1 ? "image" : "images", kMinToTrain));
    }
    return guarded([&]() -> Result<Oddness> {
        const GroupedFeatures used =
            reference.first(heats.empty() ? kMaxReference : std::ssize(heats));
        const auto rows = mapRows(used.features, torchDevice(device), unitRows, stop);
        if (!rows) {
            return stopped();
        }
        const Tensor bank = rows->slice(0, 0, kMaxBank);
        const Tensor distances = at::cdist(*rows, bank);
        Oddness oddness;
        oddness.m_bank = toMatrix(bank);
        Tensor own =
            oddnessWithoutOwnGroup(distances, at::tensor(used.groups).to(bank.device())).cpu();
        oddness.m_farthest = own.max().item<float>();
        oddness.m_usualDistance = own.median().item<double>();
        if (!heats.empty()) {
            const Tensor ofPatches = at::tensor(at::ArrayRef(heats.data(), heats.size()));
            oddness.m_coldest = ofPatches.min().item<float>();
            oddness.m_heatWeight = (upperSpread(own).clamp_min(kRoundingDistance) /
                                    upperSpread(ofPatches).clamp_min(0.1) / kDistanceWeight)
                                       .item<float>();
            own += oddness.m_heatWeight * (ofPatches - oddness.m_coldest);
        }
        oddness.m_ofReference = toVector(own);
        oddness.calibrateOnFirst(own.numel());
        if (oddness.m_farthest < kRoundingDistance) {
            return failure("The reference's images all look the same, so they do not show how much "
                           "sound images vary.");
        }
        distances.diagonal().fill_(INFINITY);
        oddness.m_closeDistance = distances.amin(1).quantile(0.05).item<double>();
        return oddness;
    });
}

Result<Oddness::Measured> Oddness::measure(const Features& images, Device device,
                                           const std::stop_token& stop,
                                           std::span<const float> heats) const
{
    return guarded([&]() -> Result<Measured> {
        const auto nearest =
            nearestIn(viewOf(m_bank, device), images, unitRows, kNeighbors, stop, Search::Exact);
        if (!nearest) {
            return stopped();
        }
        const Tensor distances = nearest->distances.mean(1);
        Measured measured{toVector(distances), toVector(distances / m_farthest),
                          toIndices(nearest->indices.select(1, 0))};
        for (std::size_t row = 0; row < heats.size(); ++row) {
            measured.oddness[row] += m_heatWeight * (heats[row] - m_coldest);
        }
        return measured;
    });
}

void Oddness::calibrateOnFirst(std::int64_t rows)
{
    m_ofReference.resize(rows);
    m_descending = m_ofReference;
    std::ranges::sort(m_descending, std::greater());
}

double Oddness::pValue(float oddness) const
{
    const auto asOdd =
        std::ranges::upper_bound(m_descending, oddness, std::greater()) - m_descending.begin();
    return static_cast<double>(asOdd + 1) / static_cast<double>(m_descending.size() + 1);
}

std::size_t Oddness::allowedAbove(double falseFlags) const
{
    const double places = std::floor(falseFlags * static_cast<double>(m_descending.size() + 1));
    return static_cast<std::size_t>(std::max(0.0, places - 1));
}

double Oddness::falseFlagRate(double falseFlags) const
{
    return static_cast<double>(allowedAbove(falseFlags) + 1) /
           static_cast<double>(m_descending.size() + 1);
}

Oddness::Scale Oddness::scaleFor(double falseFlags) const
{
    // An image that only ties with that one of the reference is not flagged.
    const float threshold = m_descending[allowedAbove(falseFlags)] * (1 + 1e-4F);
    return {threshold, std::max({threshold - m_descending[m_descending.size() / 2], threshold / 20,
                                 kRoundingDistance})};
}

float Oddness::logit(float oddness, double falseFlags) const
{
    const Scale scale = scaleFor(falseFlags);
    const float above = (oddness - scale.threshold) / scale.unit;
    return above * (above >= 0 ? kSlopeAbove : kSlopeBelow);
}

Model Oddness::logitLayers(const std::vector<float>& weights, float offset, double falseFlags) const
{
    const Scale scale = scaleFor(falseFlags);
    const Tensor sides = at::tensor({1.0F, -1.0F}) / scale.unit;
    return {{.weight = toMatrix(at::outer(sides, at::tensor(weights))),
             .bias = toMatrix((offset - scale.threshold) * sides)},
            {.kind = Layer::Kind::Relu},
            {.weight = {1, 2, {kSlopeAbove, -kSlopeBelow}}, .bias = {1, 1, {0}}}};
}

Model Oddness::flagLayers(double falseFlags) const
{
    return joined({{.kind = Layer::Kind::Normalize}, distancesLayer({viewOf(m_bank)}, kNeighbors)},
                  logitLayers(std::vector(kNeighbors, 1.0F / kNeighbors), 0, falseFlags));
}

Model Oddness::joinLayers(double falseFlags) const
{
    std::vector<float> weights(kNeighbors, 1.0F / kNeighbors);
    weights.push_back(m_heatWeight);
    return logitLayers(weights, -m_heatWeight * m_coldest, falseFlags);
}

} // namespace kindred
