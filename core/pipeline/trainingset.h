#pragma once

#include "pipeline/learn.h"

namespace kindred {

/// A run's images as a method sees them. Its rows are in the order of the images' hashes, so names
/// and folders have no effect on the scores. In Drift, equal files share a row, and copies of the
/// reference have none.
struct TrainingSet {
    TrainingInput input;
    /// For each image of the run its row, if it has one.
    IndexedList<ImageIndex, Row> rowOf;
    /// For each row, the first image that has it.
    IndexedList<Row, ImageIndex> imageOf;
    /// Of the picks and then the rows, by which `source` knows them.
    ContentHashes hashes;
    const FeatureSource* source = nullptr;
    /// As in the request.
    bool keepsCheckpoint = true;
};

/// Embeds the picks and the pool. Fills in the run's images, picks, groups and corrections, and
/// warns of what it set aside.
Result<> takeImages(const LearnRequest& request, FeatureSource& source, const Job& job,
                    const SkipReporter& skipped, Run& run);

/// The features and groups of the run's picks.
Result<GroupedFeatures> referenceOf(const Run& run, const FeatureSource& source);

/// Reads the features of what `takeImages` took. `source` must outlive the result.
Result<TrainingSet> gatherTrainingSet(const LearnRequest& request, const FeatureSource& source,
                                      const Run& run);

/// A label's boxes in the cropped picture. A pick in which a person has drawn none takes the
/// detector's.
std::vector<Box> boxesToLearn(const LearnRequest& request, ItemId item, const Mark& mark);

/// Counts and reports the pool's files that Drift's test leaves out.
void countCopies(Run& run);

/// The run's pick that has this content, if there is one. The picks are sorted by it.
PickIndex pickWith(const Run& run, const ContentHash& hash);

} // namespace kindred
