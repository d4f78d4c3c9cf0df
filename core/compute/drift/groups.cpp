#include "compute/drift/groups.h"

#include "compute/drift/discriminant.h"
#include "compute/neighbors/kmeans.h"
#include "compute/networks/layers.h"

#include <algorithm>

namespace kindred {
namespace {

constexpr std::int64_t kMaxGroups = 8;
/// Smaller groups could not show a significant difference.
constexpr std::int64_t kImagesPerGroup = 25;
constexpr std::int64_t kAxes = 10;
/// The groups are found among this many, and the others join the nearest.
constexpr std::int64_t kMaxClustered = 10'000;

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
    const Tensor shifts = *mapRows(shifted.first(kMaxClustered), device, shiftsOf);
    const Tensor axes = std::get<1>(at::linalg_eigh(shifts.t().mm(shifts))).slice(1, -kAxes);
    const Tensor centres =
        cosineKMeans(unitRows(shifts.mm(axes)),
                     std::clamp<std::int64_t>(std::ssize(rows) / kImagesPerGroup, 1, kMaxGroups));
    const auto found = toIndices(*mapRows(shifted, device, [&](const Tensor& block) {
        return shiftsOf(block).mm(axes).mm(centres.t()).argmax(1);
    }));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        groups[rows[i]] = static_cast<int>(found[i]);
    }
    return groups;
}

} // namespace kindred
