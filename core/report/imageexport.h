#pragma once

// Chosen images as a list, as folders, or as a FiftyOne dataset.

#include "base/job.h"
#include "compute/result.h"
#include "dataset/contenthash.h"
#include "dataset/item.h"

#include <QList>
#include <QStringList>

#include <optional>

namespace kindred {

struct ChosenImage {
    ItemId item;
    /// Empty if the run has none.
    ContentHash hash{};
    std::optional<double> score{};
    /// The prediction, and whether a person's label decided it.
    bool positive = false;
    bool labeled = false;

    /// Whether there is a prediction at all.
    bool decided() const { return score || labeled; }
};

enum class Placing : std::uint8_t { Copy, Link };

/// For each path, a file name that differs from all others even without its ending, in any case of
/// letters. A name that was unique already stays as it is.
QStringList distinctNames(const QStringList& paths);

/// One absolute path on each line.
Result<> writePathList(const QString& file, const QList<ChosenImage>& images);

/// Fills `folder` with a subfolder for each of `classes`, the negative and the positive, that has
/// images, and "unscored" for any that are not decided. files.csv says where each came from.
Result<> placeImages(const QString& folder, const QList<ChosenImage>& images,
                     const QStringList& classes, Placing placing, const Job& job);

/// Fills `folder` with labels.json, and links to the images in data/.
Result<> writeFiftyOne(const QString& folder, const QList<ChosenImage>& images,
                       const QStringList& classes, const Job& job);

} // namespace kindred
