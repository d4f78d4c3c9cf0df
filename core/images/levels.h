#pragma once

#include "compute/result.h"
#include "jobs/job.h"

#include <QStringList>

#include <optional>

namespace kindred {

/// The one mapping of intensities for a set of files.
struct Levels {
    /// As in `Preparation`.
    std::optional<qint64> white{};
    /// About files that it leaves nearly black, or clips.
    QStringList warnings{};
};

/// Looks at a sample of the files, and keeps the `recorded` white level or else chooses the lowest
/// of 8, 10, 12... bits that holds nine in ten of those with wide samples. The cache remembers what
/// each file holds. Blocks.
Result<Levels> surveyLevels(const QStringList& paths, std::optional<qint64> recorded,
                            const Job& job);

} // namespace kindred
