#pragma once

#include "pipeline/catalog.h"

#include <QMap>

namespace kindred {

/// Either a list or a COCO file, or class folders with the answer for each one's images.
struct LabelSource {
    QString file{};
    QMap<QString, Label> folders{};
    /// As `readCoco` takes it.
    QString category{};
};

struct ImportedLabels {
    Marks marks;
    QStringList warnings{};
};

/// `roots` are the pool's. A file outside them that has a copy in `catalog`, which may be null,
/// labels that copy. Blocks.
Result<ImportedLabels> importLabels(const LabelSource& source, const QStringList& roots,
                                    const Catalog* catalog, const Job& job);

} // namespace kindred
