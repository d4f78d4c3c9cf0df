#pragma once

#include "compute/drift/verdict.h"
#include "compute/methods/method.h"
#include "features/encoderchoice.h"

namespace kindred {

/// What labels, settings and runs belong to. Find's concepts count up from the first, and Drift's
/// references count down from `Drift`. Sort has settings and runs of its own, and the labels of the
/// concepts that are its classes. The values are stored in projects.
// NOLINTNEXTLINE(performance-enum-size)
enum class TaskId : qint32 { Drift = 0, FirstConcept = 1, Sort = 1 << 30 };

constexpr Task taskOf(TaskId taskId)
{
    return taskId <= TaskId::Drift ? Task::Drift : Task::Find;
}

/// What a user chooses for a run. The defaults are Find's.
struct RunSettings {
    QString method = QStringLiteral("distpu");
    /// Values for the method's options.
    Settings options{};
    EncoderChoice encoder{};
    /// The share of the pool that is wanted, or shifted. Estimated if empty.
    std::optional<double> prior{};
    std::uint64_t seed = 0;
    Task task = Task::Find;
    /// One of `groupByNames()`, or the path of a list of groups.
    QString groupBy = QStringLiteral("auto");
    /// In Drift, the share of sound images that may be flagged for being odd.
    double falseFlags = kDefaultFalseFlags;
    /// In Find, what is wanted, in a person's own words. It may be empty.
    QString words{};
    /// The path of MegaDetector's output for the pool. It may be empty.
    QString detections{};

    static RunSettings defaults(Task task);
    bool operator==(const RunSettings&) const = default;
};

/// "find" or "drift".
QString nameOf(Task task);

} // namespace kindred
