#pragma once

#include "session/gallerysnapshot.h"

namespace kindred {

/// Images in the cells of a gallery. Those of one group that have the same label may share one, as
/// a stack.
struct Cells {
    /// The image that each cell shows.
    Items items;
    /// For some of those, the other images of the cell.
    QHash<ItemId, Items> behind{};

    /// Puts each image behind the first of its stack that has its label.
    static Cells folded(Items images, const GallerySnapshot& snapshot);
    /// Each stack shows its image with the highest score.
    Cells withBestOnTop(const Ranking& ranking) const;

    /// With the images behind the cell in `row` in cells of their own, right after it.
    Cells opened(qsizetype row) const;
    /// The reverse, for the `count` cells from `row` on.
    Cells closed(qsizetype row, qsizetype count) const;
    /// Without the images that lie behind one with another label.
    Cells withoutMismatches(const Labels& labels) const;

    qsizetype imageCount() const;
    Items imagesIn(qsizetype first, qsizetype count) const;
    Cells first(qsizetype count) const;
    void append(Cells more);
};

} // namespace kindred
