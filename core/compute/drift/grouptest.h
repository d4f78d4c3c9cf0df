#pragma once

// The test behind Drift's verdict. Its unit is the group, never the image.

#include "compute/groups/groups.h"
#include "compute/tensors.h"

namespace kindred {

/// One of the two sets, with its groups numbered.
struct TestedSet {
    GroupedFeatures images;
    /// From `Oddness`, for each row.
    std::span<const float> oddness;
};

/// The chance of sets this different, were both made of groups from one source. May throw.
///
/// Groups are shuffled between the sets, and each weighs the same. The statistics are the pool's
/// oddness, read at three depths of its tail, and the distance between the sets' means. Where both
/// sets have many groups, a discriminant's test and a test for outliers join in, on one image of
/// each group. They see fainter shifts.
double testGroups(const TestedSet& reference, const TestedSet& pool, Device device);

/// `statistics` is [orders, kinds], higher where the sets differ more, and its first row is for the
/// true order. Gives the share of orders whose most extreme kind is as extreme as the true order's.
double combinedPValue(const Tensor& statistics);

} // namespace kindred
