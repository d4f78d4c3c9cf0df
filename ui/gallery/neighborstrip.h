#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/picturerow.h"

namespace kindred {

/// The gallery's images on either side of its cursor, as a filmstrip. A click goes to one.
class NeighborStrip : public PictureRow {
    Q_OBJECT

public:
    /// Both must outlive this.
    NeighborStrip(PictureSource& source, GalleryView& gallery);

    /// Lists as many as fit in `width`, and returns the width that they take.
    int fill(int width);

private:
    GalleryView* m_gallery;
};

} // namespace kindred
