#pragma once

// What the order of a folder's images, with their likeness, says of how they were taken. Likeness
// alone makes no group: parts from one jig are all alike, but none is more like the next than like
// any other.

#include "compute/features.h"
#include "compute/result.h"

#include <optional>
#include <stop_token>

namespace kindred {

struct Likeness {
    /// The mean squared distance between two rows, at length 1.
    double spread = 0;
    /// The same within each folder. It is 0 for a folder of one image.
    std::vector<double> folderSpreads{};
    /// Whether each row belongs to one sequence with the row before.
    std::vector<bool> continues{};
};

/// The rows go folder by folder, each in the order of its names, and `folderEnds` says where each
/// folder ends. `trustedSpread` is that of a reference. It keeps a batch whose strange images make
/// it wide from passing its ordinary ones for a sequence.
Result<Likeness> measureLikeness(const Features& features,
                                 const std::vector<std::int64_t>& folderEnds,
                                 std::optional<double> trustedSpread, const std::stop_token& stop);

/// `Likeness::spread` alone.
Result<double> spreadOf(const Features& features);

} // namespace kindred
