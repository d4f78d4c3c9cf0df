#pragma once

#include "ui/gallery/gallerymodel.h"

#include <QTabBar>

namespace kindred {

/// A tab for each view that has something to show, with counts on some.
class ViewTabs : public QTabBar {
    Q_OBJECT

public:
    ViewTabs(const TaskSession& session, const GalleryModel& model);

    View view() const { return static_cast<View>(currentIndex()); }
    bool has(View view) const;
    /// Neither of these emits `currentChanged`.
    void setView(View view);
    void refresh();

private:
    QString textOf(View view) const;

    const TaskSession* m_session;
    const GalleryModel* m_model;
};

} // namespace kindred
