#pragma once

// Scoring new folders with a saved model.

#include "base/job.h"
#include "compute/device.h"
#include "dataset/filehashes.h"
#include "features/embedqueue.h"
#include "results/run.h"

namespace kindred {

struct ApplyRequest {
    /// The model's folder.
    QString model;
    /// Folders of images. A Drift model gives each a verdict.
    QStringList batches;
    Device device = Device::Cpu;
    /// A value of the encoder's option. With auto it is the model's own, where the device has that.
    std::string precision = "auto";
    /// One of the wrong kind for the model means the first of the right kind.
    TaskId taskId = TaskId::FirstConcept;
    /// As in `RunSettings`. Where either is empty, the model's own holds.
    std::optional<QString> groupBy{};
    std::optional<double> falseFlags{};
    /// With auto, patches count if the model has learned from them.
    Detail detail = Detail::Auto;
};

/// Hands `take` a run for each batch in turn. Blocks.
Result<> applySaved(const ApplyRequest& request, FileHashes& hashes, const Job& job,
                    const std::function<void(const Run&)>& take, const SkipReporter& skipped = {});

/// The concept that a Find model's runs go to, unless another is named.
QString conceptNameFor(const QString& model);

/// The runs among `history` that applied the Drift model of `run`: the latest of each batch, in the
/// order in which the batches first came.
QList<RunSummary> batchesLike(const RunSummary& run, QList<RunSummary> history);

} // namespace kindred
