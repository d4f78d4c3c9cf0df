#include "compute/drift/groups.h"

#include "compute/drift/discriminant.h"
#include "compute/networks/layers.h"
#include "compute/training/sampler.h"

#include <algorithm>

namespace kindred {
namespace {

constexpr std::int64_t kMostGroups = 8;
/// Smaller groups could not show a significant difference.
constexpr std::int64_t kImagesPerGroup = 25;
constexpr std::int64_t kAxes = 10;
constexpr int kStarts = 8;
constexpr int kIterations = 20;
/// The groups are found among this many, and the others join the nearest.
constexpr std::int64_t kMostClustered = 10'000;

/// The centres from k-means by cosine, the best of several starts.
Tensor cluster(const Tensor& points, std::int64_t count)
{
    Sampler sampler(0, points.device());
    Tensor best;
    double bestFit = 0;
    for (int start = 0; start < kStarts; ++start) {
        Tensor centres =
            points.index_select(0, sampler.permutation(points.size(0)).slice(0, 0, count));
        for (int iteration = 0; iteration < kIterations; ++iteration) {
            const Tensor members = at::one_hot(points.mm(centres.t()).argmax(1), count);
            centres = unitRows(members.t().to(at::kFloat).mm(points));
        }
        const Tensor cosines = points.mm(centres.t()).amax(1);
        if (const auto fit = cosines.sum().item<double>(); start == 0 || fit > bestFit) {
            bestFit = fit;
            best = centres;
        }
    }
    return best;
}

} // namespace

std::vector<int> groupShifted(const Contrast& contrast, const Features& pool,
                              const std::vector<float>& logits)
{
    std::vector<int> groups(logits.size(), -1);
    const auto rows = toIndices(at::tensor(logits).ge(0).nonzero());
    if (rows.empty()) {
        return groups;
    }
    // Whitening by the reference mutes what varies within it, which is content.
    const Whitener whitener(contrast.positives);
    const at::Device device = contrast.pool.device();
    const RowMap standardised = mapOf(contrast.layers, device);
    const RowMap shiftsOf = [&](const Tensor& block) {
        return unitRows(whitener(standardised(block)));
    };
    const Features shifted = pool.chosen(rows);
    const Tensor shifts = *mapRows(shifted.first(kMostClustered), device, shiftsOf);
    const Tensor axes = std::get<1>(at::linalg_eigh(shifts.t().mm(shifts))).slice(1, -kAxes);
    const Tensor centres =
        cluster(unitRows(shifts.mm(axes)),
                std::clamp<std::int64_t>(std::ssize(rows) / kImagesPerGroup, 1, kMostGroups));
    const auto found = toIndices(*mapRows(shifted, device, [&](const Tensor& block) {
        return shiftsOf(block).mm(axes).mm(centres.t()).argmax(1);
    }));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        groups[rows[i]] = static_cast<int>(found[i]);
    }
    return groups;
}

} // namespace kindred
