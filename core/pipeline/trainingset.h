#pragma once

#include "pipeline/learn.h"

namespace kindred {

/// A run's images as a method sees them. Its rows are in the order of the images' hashes, so names
/// and folders have no effect on the scores. In Drift, equal files share a row, and copies of the
/// reference have none.
struct TrainingSet {
    TrainingInput input;
    /// For each image of the run its row, or -1.
    QList<qsizetype> rowOf;
    /// For each row, the first image that has it.
    QList<qsizetype> imageOf;
    /// Of the picks and then the rows, by which `embedder` knows them.
    QByteArrayList hashes;
    const Embedder* embedder = nullptr;
    /// As in the request.
    bool keepsCheckpoint = true;
};

/// Embeds the picks and the pool. Fills in the run's images, picks, groups and corrections, and
/// warns of what it set aside.
Result<> takeImages(const LearnRequest& request, Embedder& embedder, const Job& job,
                    const SkipReporter& skipped, Run& run);

/// The features and groups of the run's picks.
Result<GroupedFeatures> referenceOf(const Run& run, const Embedder& embedder);

/// Reads the features of what `takeImages` took. `embedder` must outlive the result.
Result<TrainingSet> gatherTrainingSet(const LearnRequest& request, const Embedder& embedder,
                                      const Run& run);

/// Counts and reports the pool's files that Drift's test leaves out.
void countCopies(Run& run);

/// The index of the run's pick that has this content. The picks are sorted by it.
qsizetype pickWith(const Run& run, const QByteArray& hash);

} // namespace kindred
