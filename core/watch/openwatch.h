#pragma once

#include "project/watchledger.h"
#include "watch/streamscorer.h"
#include "watch/watcher.h"

namespace kindred {

/// A watch's model and its record, ready for work.
struct OpenWatch {
    StreamScorer scorer;
    WatchLedger ledger;
    Watch watch;

    /// Starts the watch, and its project, if they are not there yet.
    static Result<OpenWatch> of(const WatchRequest& request, const Job& job);

    bool isDrift() const { return scorer.model().settings.task == Task::Drift; }
};

} // namespace kindred
