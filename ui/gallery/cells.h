#pragma once

#include "workflows/scene.h"

namespace kindred {

/// Images in the cells of a gallery. Near-copies that have the same label may share one.
struct Cells {
    /// The image that each cell shows.
    QStringList paths;
    /// For some of those, the other images of the cell.
    QHash<QString, QStringList> behind{};

    /// Puts each image behind the first of its burst that has its label.
    static Cells folded(QStringList images, const Scene& scene);

    qsizetype imageCount() const;
    QStringList imagesIn(qsizetype first, qsizetype count) const;
    Cells first(qsizetype count) const;
    void append(Cells more);
};

} // namespace kindred
