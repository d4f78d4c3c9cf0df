#pragma once

// The workflows as a script wants them: from folders and lists to files, in one blocking call.

#include "images/scanner.h"
#include "workflows/apply.h"
#include "workflows/embed.h"
#include "workflows/exporter.h"
#include "workflows/learn.h"
#include "workflows/runfacts.h"

namespace kindred {

/// What becomes of a run. Each part may be empty.
struct Delivery {
    QString truthFile{};
    QString projectFile{};
    /// The project's concept, which is added if need be. Without it, a run goes to the first, and a
    /// saved model's to one that is named after the model.
    QString conceptName{};
    ExportRequest exports{};
    DrawFigures draw{};
};

struct BatchRun {
    QString pool;
    /// Find's picks or Drift's reference: folders, lists or single images.
    QStringList positives;
    RunSettings settings;
    Delivery delivery{};
    /// Else an existing project's crop is used. So is its white level, where the settings have
    /// none.
    bool cropGiven = false;
};

struct BatchOutcome {
    /// Its warnings include those about the folders and lists.
    Run run;
    Labels labels;
    /// Against the truth file.
    std::optional<Quality> quality;
};

/// In both, every input and output is checked before the long work starts.
Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job);
/// `request` has one batch.
Result<BatchOutcome> batchScore(const ApplyRequest& request, const Delivery& delivery,
                                const Job& job);

struct BatchExport {
    QString projectFile;
    /// Without either, it is the question that the project opens on, and its newest run.
    std::optional<qint64> run{};
    QString conceptName{};
    ExportRequest exports{};
    DrawFigures draw{};
};

struct BatchExportOutcome {
    Exported exported;
    /// 0 if there is none.
    qint64 run = 0;
};

/// Changes nothing in the project.
Result<BatchExportOutcome> batchExport(const BatchExport& request, const Job& job);

struct BatchEmbed {
    QString folder;
    EncoderChoice encoder;
    Shard shard{};
    /// May be empty.
    QString featuresFile{};
};

struct BatchEmbedOutcome {
    EmbedOutcome embedded;
    QString root;
    QStringList warnings;
    Preparation preparation;
    PassedOver passedOver;
};

Result<BatchEmbedOutcome> batchEmbed(const BatchEmbed& request, const Job& job);

} // namespace kindred
