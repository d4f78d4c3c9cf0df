#pragma once

// Images that are not independent of each other, such as the frames of a burst, form a group.

#include "compute/features.h"

namespace kindred {

/// A number for each row, which rows of one group share. If it is empty, each row stands alone.
using GroupIds = std::vector<std::int32_t>;

struct GroupedFeatures {
    Features features;
    GroupIds groups{};

    /// Gives fewer where the rows run out.
    GroupedFeatures first(std::int64_t count) const;
};

// Each of these looks at the first `rows` rows alone.

/// The same groups, numbered from 0 in the order in which they first appear.
GroupIds numberGroups(const GroupIds& groups, std::int64_t rows);
std::int64_t countGroups(const GroupIds& groups, std::int64_t rows);
/// The first row of each group.
std::vector<std::int64_t> firstOfEachGroup(const GroupIds& groups, std::int64_t rows);
/// For each row, 1 over the size of its group, so that every group weighs the same.
std::vector<float> weightsWithinGroups(const GroupIds& groups, std::int64_t rows);
/// Numbered groups in which the rows of a group that holds over a tenth of them stand alone. Such a
/// group could not be dealt into folds.
GroupIds withoutLargeGroups(const GroupIds& groups, std::int64_t rows);

} // namespace kindred
