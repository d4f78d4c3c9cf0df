#pragma once

#include "session/workspace.h"
#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

class QStackedWidget;

namespace kindred {

class ComparePanel;
class FilterBar;
class ViewTabs;

/// The gallery, the pages that take its place and the panes beside it, with their tabs and filters
/// above and their sliders below.
class GalleryPage : public QWidget {
    Q_OBJECT

public:
    GalleryPage(Workspace& workspace, Banner& banner);

    GalleryModel& model() { return *m_model; }
    GalleryView& view() { return *m_view; }
    FilterBar& filters() { return *m_filters; }

    View tab() const;
    bool hasTab(View tab) const;
    /// Also gives it the keyboard.
    void showTab(View tab);
    void showList(GalleryModel::List list);
    /// Keeps the strip, or else goes to the round's own tab.
    void showRound(qsizetype round);
    /// Opens the stack under the cursor in place, or closes it again.
    void toggleStack();
    /// The run on show beside another.
    void showComparison();
    /// A tab that has a pane of its own shows that instead.
    void setMapShown(bool shown);

Q_SIGNALS:
    void tabEntered();

private:
    QWidget* makeMiddle(Banner& banner);
    void connectWorkspace();
    /// The tab that shows a new run.
    View firstQueue() const;
    void enterTab();

    void showPane();
    void refreshTexts();
    /// Starts at the top of whatever `change` makes the model show, or in a blind view at the
    /// first image to answer.
    void restart(const std::function<void()>& change);

    Workspace* m_workspace;
    GalleryModel* m_model;
    GalleryView* m_view;
    ViewTabs* m_tabs;
    FilterBar* m_filters;
    QLabel* m_headline;
    QStackedWidget* m_pages;
    QStackedWidget* m_panes;
    ComparePanel* m_compare;
    QWidget* m_thresholdBar;
    QWidget* m_roundBar;
    /// Where a tab has one of its own.
    std::map<View, QWidget*> m_pageOf;
    std::map<View, QWidget*> m_paneOf;
    bool m_mapShown = false;
};

} // namespace kindred
