#pragma once

#include "dataset/changes.h"
#include "features/detailplan.h"
#include "features/featuresource.h"
#include "results/run.h"

#include <QMap>

namespace kindred {

/// A source of features that is ready for a set of images.
struct ReadySource {
    /// As it was asked for, and with the value range that the images call for.
    EncoderChoice encoder;
    std::shared_ptr<FeatureSource> source;
    /// As `RangeSurvey::warnings`.
    QStringList rangeWarnings{};
    DetailOutcome detail = DetailOutcome::Whole;
};

/// Chooses the value range from `sample`, tells `surveyed` of it, and decides whether to keep
/// patches. Then it opens the source, which may take a download. Every embedding starts here.
/// Blocks.
Result<ReadySource> readySource(EncoderChoice encoder, const FileSample& sample, FileHashes& hashes,
                                const Job& job,
                                const std::function<void(const RangeSurvey&)>& surveyed = {});

/// Files, and what became of each under one encoder. Some may be pending.
struct EmbeddedPool : ReadySource {
    Items items{};
    Embedded embedded{};

    /// The reason for each file that cannot be used.
    QMap<QString, QString> skipped() const;
    /// `hashes` must outlive the result.
    KnownContent content(FileHashes& hashes) const;
};

/// Makes the features of `items` ready. `partial` is as in `EmbedWatcher`, and takes the place of
/// its own. Blocks.
Result<EmbeddedPool> embedPool(const Items& items, const ReadySource& ready, const Job& job,
                               EmbedWatcher watcher = {},
                               const std::function<void(EmbeddedPool)>& partial = {});
/// Both steps in one.
Result<EmbeddedPool> embedPool(const Items& items, const EncoderChoice& encoder, FileHashes& hashes,
                               const Job& job);

struct EmbedOutcome {
    /// The readable files in the order given, and a row of features for each.
    Items items;
    Features features;

    QString precision;
    /// The reason for each of the other files.
    QMap<QString, QString> skipped;
    /// How many images the cache lacked.
    qint64 computed = 0;

    static Result<EmbedOutcome> of(const EmbeddedPool& pool);
};

/// The failure of a folder, with the first of its files and why that could not be read.
std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why);

/// A run's image for each item.
QList<RunImage> imagesOf(const Items& items, const Embedded& embedded);

} // namespace kindred
