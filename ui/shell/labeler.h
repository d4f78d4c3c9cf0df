#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

#include <QUndoStack>

namespace kindred {

/// Labels images in steps that can be undone.
class Labeler : public QObject {
    Q_OBJECT

public:
    Labeler(Workspace& workspace, GalleryView& gallery, Banner& banner, QObject* parent);

    /// Labels the gallery's selection, then moves on to the next image.
    void labelSelection(Label label);
    void label(const QStringList& paths, Label label);
    QUndoStack& history() { return m_history; }

private:
    Workspace* m_workspace;
    GalleryView* m_gallery;
    Banner* m_banner;
    QUndoStack m_history;
};

} // namespace kindred
