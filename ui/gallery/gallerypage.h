#pragma once

#include "session/workspace.h"
#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

class QStackedWidget;
class QToolBar;

namespace kindred {

class AnswerBar;
class CheckPanel;
class ComparePanel;
class FilterBar;
class StageBar;
class ViewTabs;
struct NextStep;

/// The gallery, the pages that take its place and the panes beside it, with the answer, the tabs
/// and the filters above, and the tools below.
class GalleryPage : public QWidget {
    Q_OBJECT

public:
    GalleryPage(Workspace& workspace, Banner& banner);

    GalleryModel& model() { return *m_model; }
    GalleryView& view() { return *m_view; }
    FilterBar& filters() { return *m_filters; }
    AnswerBar& answer() { return *m_answer; }
    /// The page keeps it up to date, and the window gives it its place.
    StageBar* stages() { return m_stages; }
    /// These two stand below the pictures.
    QToolBar& labelTools() { return *m_labelTools; }
    QToolBar& viewTools() { return *m_viewTools; }

    View tab() const;
    bool hasTab(View tab) const;
    /// Also gives it the keyboard.
    void showTab(View tab);
    void showStage(Stage stage);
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
    /// A person has gone to another stage, or taken the next step.
    void movedOn();
    void runWanted();
    void exportWanted();

private:
    QWidget* makeMiddle();
    QLayout* makeToolRow();
    void connectWorkspace();
    void take(const NextStep& step);
    /// Goes back to a round that has images, as far as `earliest`, or else to another kind of
    /// change.
    void avoidEmptyRound(qsizetype earliest);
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
    AnswerBar* m_answer;
    StageBar* m_stages;
    CheckPanel* m_check;
    QToolBar* m_labelTools;
    QToolBar* m_viewTools;
    QStackedWidget* m_pages;
    QStackedWidget* m_panes;
    ComparePanel* m_compare;
    QWidget* m_thresholdBar;
    QWidget* m_roundBar;
    /// Where a tab has one of its own.
    std::map<View, QWidget*> m_pageOf;
    std::map<View, QWidget*> m_paneOf;
    View m_entered = View::All;
    bool m_mapShown = false;
};

} // namespace kindred
