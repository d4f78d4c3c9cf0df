#pragma once

// What to label next. No queue holds an image that has an answer.

#include "session/gallerysnapshot.h"

namespace kindred {

/// Best first. In Drift, only the images above the threshold, of one group unless that is -1, and
/// those that are odd by themselves come before the rest.
Items suggestedQueue(const GallerySnapshot& snapshot, qsizetype group = -1);

/// Nearest to the threshold first.
Items unsureQueue(const GallerySnapshot& snapshot);

/// The images whose answers would say most about where to cut: for each of the run's `questions`,
/// the unlabeled image nearest to that rank. They come from different groups where they can.
Items cutQuestions(const Ranking& ranking, const Labels& labels);

/// What is most worth asking in Sort. In turn, each class offers the image nearest to its cut, and
/// an unnamed cluster a typical one. Groups that have not come up yet go first.
Items askQueue(const GallerySnapshot& snapshot);

/// Likely positives, each the least like the picks and those before it. Empty without a catalog.
Items diverseQueue(const GallerySnapshot& snapshot);

} // namespace kindred
