#pragma once

#include "base/stringtable.h"
#include "compute/patches/patchmodel.h"
#include "dataset/contenthash.h"
#include "dataset/marks.h"
#include "results/history.h"
#include "results/sortlabels.h"
#include "results/summary.h"

#include <QDate>

namespace kindred {

struct RunImage {
    ItemId item;
    ContentHash hash{};
    /// Why it has no score. Empty if it has one.
    SharedText problem{};
    /// It is one of the run's picks, or a copy of one.
    bool picked = false;
    /// In Drift, the nearest of the picks.
    PickIndex nearest{};
    /// Its index in `DriftResult::groups`, or -1.
    qint32 shiftGroup = -1;
    /// The name of the group of images that it is not independent of. Empty if it stands alone.
    SharedText group{};
    /// In Drift, the chance that a sound image is at least as odd. 0 if it has none.
    float pValue = 0;
    /// When it was taken, else when its file was changed. Null unless Drift has read it.
    QDate date{};
    /// When it was taken, in seconds since 1970 on the camera's own clock. 0 if EXIF does not say.
    qint64 taken = 0;
    /// The hottest place of its heat map, in the upright image. Not valid without patches.
    Spot peak{};

    bool operator==(const RunImage&) const = default;
};
static_assert(std::is_trivially_copyable_v<RunImage>,
              "A million of them are freed within a frame.");

/// Images that Sort gave no class, and that are like each other.
struct UnnamedCluster {
    qint64 size = 0;
    /// Some of them, with the most typical first.
    ImageIndices members{};
};

/// The parts of a run that grow with its images.
struct RunScores {
    /// The distinct examples that were learned from, inside the pool or not, in the order of their
    /// hashes: Find's picks, or Drift's reference.
    IndexedList<PickIndex, RunImage> picks;
    /// The pool, and for each image its logit: NaN if it was skipped.
    IndexedList<ImageIndex, RunImage> images;
    IndexedList<ImageIndex, float> logits;
    /// The labels that it learned from, as they stood.
    Marks marks;
    /// The other labels and the vetoes that it heeded. A row here is an index into `images`.
    QList<Correction> corrections;
    History history;
    Model model;
    /// Empty unless its `detail` is patches.
    PatchModel patchModel;
    /// In Sort: image by image, the logit of each class before their `contest`, and the labels that
    /// it learned from.
    QList<float> classLogits;
    SortLabels sortLabels;
    QList<UnnamedCluster> clusters;
};

/// One run, finished or under way. Copies share the large arrays, so they are cheap.
struct Run : RunSummary, RunScores {
    /// Whether Drift flags the image for its own p-value, whatever the method's score.
    bool isOdd(ImageIndex image) const
    {
        return images[image].pValue > 0 &&
               images[image].pValue <= static_cast<float>(settings.falseFlags);
    }
};

} // namespace kindred
