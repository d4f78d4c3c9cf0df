#pragma once

// The workflows as a script wants them: from folders and lists to files, in one blocking call.

#include "workflows/embed.h"
#include "workflows/learn.h"
#include "workflows/runfacts.h"

namespace kindred {

struct BatchRun {
    QString pool;
    /// Find's picks or Drift's reference: folders, lists or single images.
    QStringList positives;
    RunSettings settings;
    /// Each of these may be empty.
    QString truthFile{};
    QString projectFile{};
    QString scoresFile{};
    /// The project's concept, which is added if need be. Empty for the first.
    QString conceptName{};
};

struct BatchOutcome {
    /// Its warnings include those about the folders and lists.
    Run run;
    QString root;
    Labels labels;
    /// Against the truth file.
    std::optional<Quality> quality;
};

/// Every input and output is checked before the long work starts.
Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job);

struct BatchEmbed {
    QString folder;
    EncoderChoice encoder;
    /// Takes the files whose place in sorted order leaves this remainder.
    int shard = 0;
    int shards = 1;
    /// May be empty.
    QString featuresFile{};
};

struct BatchEmbedOutcome {
    EmbedOutcome embedded;
    QString root;
    QStringList warnings;
};

Result<BatchEmbedOutcome> batchEmbed(const BatchEmbed& request, const Job& job);

} // namespace kindred
