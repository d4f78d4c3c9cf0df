#pragma once

#include "dataset/lists/detections.h"
#include "pipeline/catalog.h"
#include "project/classlists.h"

#include <QMap>

namespace kindred {

/// Either a list or a COCO file, or class folders with the answer for each one's images.
struct LabelSource {
    QString file{};
    QMap<QString, Label> folders{};
    /// As `readCoco` takes it.
    QString category{};
    /// Whether `file` is a list of Sort's classes or a folder of class folders.
    bool ofSort = false;
    KnownClasses classes{};
};

struct ImportedLabels {
    Marks marks;
    QStringList warnings{};
    /// In place of the marks, if the file is MegaDetector's.
    std::shared_ptr<const Detections> detections{};
    /// The same for Sort.
    SortLabels classes{};
};

/// `roots` are the pool's. A file outside them that has a copy in `catalog`, which may be null,
/// labels that copy. Blocks.
Result<ImportedLabels> importLabels(const LabelSource& source, const QStringList& roots,
                                    const Catalog* catalog, const Job& job);

} // namespace kindred
