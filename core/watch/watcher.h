#pragma once

// Scoring what arrives in a folder with a saved model.

#include "pipeline/apply.h"
#include "results/watch.h"

namespace kindred {

struct WatchRequest {
    /// Its batches are not read.
    ApplyRequest model;
    QString folder;
    /// It is made if it is not there.
    QString project;
    WatchSettings settings{};
    /// Whether to end once the files that are there have been scored.
    bool once = false;
    /// Whether an image that is not flagged has an event too.
    bool reportsAll = false;
};

struct WatchOutcome {
    Watch watch;
    /// Of this call alone.
    qint64 scored = 0;
    qint64 alarms = 0;
    /// Files that were still being written.
    qint64 waiting = 0;
};

/// Takes each event once the project holds it. One that it fails on, or is killed at, comes again.
using EventReporter = std::function<Result<>(const WatchEvent&)>;

/// Scores what the folder holds and what arrives in it, each file once. Blocks until it is stopped,
/// which is no failure.
Result<WatchOutcome> watchFolder(const WatchRequest& request, const EventReporter& report,
                                 const Job& job);

} // namespace kindred
