#pragma once

#include "features/embedder.h"
#include "lists/imagelist.h"
#include "methods/methodregistry.h"
#include "project/run.h"

#include <QMap>

namespace kindred {

struct FindRequest {
    /// Absolute paths. The order of neither list matters to the scores.
    QStringList pool;
    QStringList picks;
    FindSettings settings;
};

/// Called on the working threads as Find goes on.
struct FindWatcher {
    Embedder::Skipped skipped{};
    /// The run so far, at each step of training.
    std::function<void(const Run&)> step{};
};

/// Finds the mistakes in `settings` that show before any work.
Result<> checkSettings(const FindSettings& settings, const MethodRegistry& methods);

/// Embeds what the cache lacks, trains, and scores the pool. Blocks. If it is stopped during
/// training, the result is the run so far.
Result<Run> find(const FindRequest& request, const MethodRegistry& methods, FileHashes& hashes,
                 const Job& job, const FindWatcher& watcher = {});

/// The reason for each image that the run skipped.
QMap<QString, QString> skippedIn(const Run& run);

/// The run measured against `truth`, at its threshold. Its picks are left out.
std::optional<Quality> measureRun(const Run& run, const Labels& truth);

/// Empty if there were too few picks to hold any out.
std::optional<Roc> estimatedRoc(const Run& run);

/// "about 1 in 10 (estimated; 6% to 15%)".
QString describePrior(const Prior& prior);

} // namespace kindred
