#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/picturerow.h"

namespace kindred {

/// The frames of the open stack that the cursor is in, in the order in which they were taken. It is
/// hidden anywhere else.
class Filmstrip : public PictureRow {
    Q_OBJECT

public:
    /// Both must outlive this.
    Filmstrip(PictureSource& source, GalleryView& gallery);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    GalleryView* m_gallery;
    /// The gallery's images of that stack, and their rows in the order of time.
    Items m_stack;
    QList<int> m_order;
};

} // namespace kindred
