#include "compute/groups/groups.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace kindred {
namespace {

std::vector<std::int64_t> sizesOf(const GroupIds& numbered)
{
    std::vector<std::int64_t> sizes(numbered.size());
    for (const std::int32_t group : numbered) {
        ++sizes[group];
    }
    return sizes;
}

} // namespace

GroupedFeatures GroupedFeatures::first(std::int64_t count) const
{
    const Features kept = features.first(count);
    return {kept, numberGroups(groups, kept.rows())};
}

GroupIds numberGroups(const GroupIds& groups, std::int64_t rows)
{
    GroupIds numbered(rows);
    if (groups.empty()) {
        std::ranges::iota(numbered, 0);
        return numbered;
    }
    std::unordered_map<std::int32_t, std::int32_t> known;
    for (std::int64_t row = 0; row < rows; ++row) {
        numbered[row] =
            known.try_emplace(groups[row], static_cast<std::int32_t>(known.size())).first->second;
    }
    return numbered;
}

std::int64_t countGroups(const GroupIds& groups, std::int64_t rows)
{
    return std::ssize(firstOfEachGroup(groups, rows));
}

std::vector<std::int64_t> firstOfEachGroup(const GroupIds& groups, std::int64_t rows)
{
    const GroupIds numbered = numberGroups(groups, rows);
    std::vector<std::int64_t> firsts;
    for (std::int64_t row = 0; row < rows; ++row) {
        if (numbered[row] == std::ssize(firsts)) {
            firsts.push_back(row);
        }
    }
    return firsts;
}

std::vector<float> weightsWithinGroups(const GroupIds& groups, std::int64_t rows)
{
    const GroupIds numbered = numberGroups(groups, rows);
    const std::vector<std::int64_t> sizes = sizesOf(numbered);
    std::vector<float> weights(rows);
    std::ranges::transform(numbered, weights.begin(), [&](std::int32_t group) {
        return 1 / static_cast<float>(sizes[group]);
    });
    return weights;
}

GroupIds withoutLargeGroups(const GroupIds& groups, std::int64_t rows)
{
    GroupIds numbered = numberGroups(groups, rows);
    const std::vector<std::int64_t> sizes = sizesOf(numbered);
    for (std::int64_t row = 0; row < rows; ++row) {
        if (sizes[numbered[row]] * 10 > rows) {
            numbered[row] = static_cast<std::int32_t>(rows + row);
        }
    }
    return numberGroups(numbered, rows);
}

} // namespace kindred
