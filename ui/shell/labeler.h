#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

#include <QUndoGroup>
#include <QUndoStack>

namespace kindred {

/// Labels images in steps that can be undone. Each task has its own.
class Labeler : public QObject {
    Q_OBJECT

public:
    Labeler(Workspace& workspace, GalleryView& gallery, Banner& banner, QObject* parent);

    /// Labels the gallery's selection, then moves on to the next image.
    void labelSelection(Label label);
    /// Makes files, which may lie outside the pool, picks or part of the reference.
    void addExamples(const QStringList& paths);
    QUndoGroup& history() { return m_history; }

private:
    void label(const QStringList& paths, Label label);

    Workspace* m_workspace;
    GalleryView* m_gallery;
    Banner* m_banner;
    QUndoGroup m_history;
    std::array<QUndoStack, 2> m_steps;
};

} // namespace kindred
