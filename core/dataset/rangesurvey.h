#pragma once

#include "base/job.h"
#include "dataset/filesample.h"
#include "dataset/rendering.h"

namespace kindred {

/// The one value range for a set of files.
struct RangeSurvey {
    /// Empty if none was recorded, and no file needs one.
    std::optional<ValueRange> range{};
    /// About files that it leaves nearly black, or clips.
    QStringList warnings{};
};

/// Keeps the `recorded` range, or else chooses one that holds the sample's files of more than 8
/// bits. The cache remembers what each file holds. Blocks.
Result<RangeSurvey> surveyRange(const FileSample& sample, const Rendering& recorded,
                                const Job& job);

} // namespace kindred
