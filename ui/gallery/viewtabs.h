#pragma once

#include "ui/gallery/gallerymodel.h"

#include <QTabBar>

namespace kindred {

/// A tab for each view of the present stage that has something to show, with counts on some.
class ViewTabs : public QTabBar {
    Q_OBJECT

public:
    ViewTabs(const TaskSession& session, const GalleryModel& model);

    View view() const { return static_cast<View>(currentIndex()); }
    Stage stage() const { return m_stage; }
    /// In any stage.
    bool has(View view) const;
    /// Neither of these emits `currentChanged`.
    void setView(View view);
    void refresh();

protected:
    bool event(QEvent* event) override;

private:
    QString textOf(View view) const;

    const TaskSession* m_session;
    const GalleryModel* m_model;
    Stage m_stage = Stage::Examples;
};

} // namespace kindred
