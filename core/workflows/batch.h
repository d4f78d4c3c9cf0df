#pragma once

// The workflows as a script wants them: from folders and lists to files, in one blocking call.

#include "workflows/embed.h"
#include "workflows/find.h"

namespace kindred {

struct BatchFind {
    QString pool;
    /// Folders, lists or single images.
    QStringList positives;
    FindSettings settings;
    /// Each of these may be empty.
    QString truthFile{};
    QString projectFile{};
    QString scoresFile{};
};

struct BatchFindOutcome {
    /// Its warnings include those about the folders and lists.
    Run run;
    QString root;
    Labels labels;
    /// Against the truth file.
    std::optional<Quality> quality;
};

/// Every input and output is checked before the long work starts.
Result<BatchFindOutcome> batchFind(const BatchFind& request, const MethodRegistry& methods,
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
