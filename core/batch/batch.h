#pragma once

// The workflows as a script wants them: from folders and lists to files, in one blocking call.

#include "dataset/scanner.h"
#include "methods/methodregistry.h"
#include "pipeline/apply.h"
#include "pipeline/embed.h"
#include "report/exporter.h"

namespace kindred {

/// What becomes of a run. Each part may be empty.
struct Delivery {
    QString truthFile{};
    QString projectFile{};
    /// The project's concept or reference, which is added if need be. Without it, a run goes to the
    /// first, and a saved model's to one that is named after the model.
    QString conceptName{};
    ExportRequest exports{};
    DrawFigures draw{};
    /// Whether a list may change a label that a person has given in the project.
    bool overrule = false;
};

struct BatchRun {
    QString pool;
    /// Find's picks or Drift's reference: folders, lists or single images. For Sort, lists of
    /// classes or folders of class folders.
    QStringList positives;
    RunSettings settings;
    Delivery delivery{};
    /// Else an existing project's crop is used. So are its bands, and its value range where the
    /// settings have none and the bands are the same.
    bool cropGiven = false;
    bool bandsGiven = false;
    /// NumPy files to take in place of the encoder.
    QStringList featureFiles{};
    /// Whether Sort's classes may overlap. Those of an existing project may do so anyway.
    bool overlap = false;
};

struct BatchOutcome {
    /// The run's warnings include those about the folders and lists.
    Findings findings;
    /// Against the truth file, outside Sort.
    std::optional<Quality> quality;
    /// As `disclosuresOf`.
    QStringList disclosures{};
};

/// In each, every input and output is checked before the long work starts.
Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job);
Result<BatchOutcome> batchSort(const BatchRun& request, const MethodRegistry& methods,
                               const Job& job);

/// `request` has one batch.
Result<BatchOutcome> batchScore(const ApplyRequest& request, const Delivery& delivery,
                                const Job& job);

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
