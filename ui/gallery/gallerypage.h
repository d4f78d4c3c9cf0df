#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

class QStackedWidget;
class QTabBar;

namespace kindred {

/// The gallery and the pages that take its place, with their tabs above and their sliders below.
class GalleryPage : public QWidget {
    Q_OBJECT

public:
    /// The first five are the gallery's views.
    enum class Tab : std::uint8_t { All, Reference, Positives, Suggested, Round, Strip, How };

    GalleryPage(Workspace& workspace, Banner& banner);

    GalleryModel& model() { return *m_model; }
    GalleryView& view() { return *m_view; }

    Tab tab() const;
    /// Whether the current task has this tab, and its name there.
    bool hasTab(Tab tab) const;
    QString tabName(Tab tab) const;
    /// Also gives it the keyboard.
    void showTab(Tab tab);
    /// Keeps the strip, or else goes to the round's own tab.
    void showRound(qsizetype round);
    void showFolder(const QString& folder);

Q_SIGNALS:
    void tabEntered();

private:
    void buildTabs();
    void enterTab();
    void showResult();
    void refreshTexts();
    QString hint() const;
    QString emptyText() const;
    /// Starts at the top of whatever `change` makes the model show.
    void restart(const std::function<void()>& change);

    Workspace* m_workspace;
    GalleryModel* m_model;
    GalleryView* m_view;
    QTabBar* m_tabs;
    QLabel* m_headline;
    QLabel* m_hint;
    QStackedWidget* m_pages;
    QWidget* m_thresholdBar;
    QWidget* m_roundBar;
    bool m_filtered = false;
    /// Where to put the cursor once the model has been reset.
    int m_row = 0;
};

} // namespace kindred
