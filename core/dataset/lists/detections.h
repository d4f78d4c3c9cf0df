#pragma once

#include "base/errors.h"
#include "dataset/marks.h"

#include <QJsonObject>

namespace kindred {

struct Detection {
    Box box;
    double confidence = 0;
    /// Such as "animal".
    QString category{};
};

/// What a detector has seen in some images.
struct Detections {
    /// The surest first. An image that the detector found empty has an empty list.
    QHash<ItemId, QList<Detection>> ofImages{};
    /// The reason for each image that the detector could not read.
    QHash<ItemId, QString> failures{};
    /// The confidence from which a detection is believed.
    double threshold = 0.2;
    /// About the entries that matched no file, or that the detector could not read.
    QString warning{};

    /// The highest confidence, or 0.
    double scoreOf(ItemId item) const;
    /// Those that reach the threshold.
    QList<Detection> believedIn(ItemId item) const;
    QList<Box> boxesIn(ItemId item) const;
};

bool isMegaDetectorOutput(const QJsonObject& json);

/// Reads MegaDetector's batch output. Paths are read as in `readImageList`.
Result<Detections> readDetections(const QString& file, const QStringList& roots);

} // namespace kindred
