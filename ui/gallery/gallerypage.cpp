#include "ui/gallery/gallerypage.h"

#include "base/errors.h"
#include "ui/charts/look.h"
#include "ui/drift/howpage.h"
#include "ui/gallery/filmstrip.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/guidance.h"
#include "ui/gallery/thresholdbar.h"
#include "ui/gallery/viewtabs.h"
#include "ui/map/mappanel.h"
#include "ui/rounds/roundbar.h"
#include "ui/rounds/roundstrip.h"
#include "ui/runs/comparepanel.h"
#include "ui/samples/auditpanel.h"
#include "ui/samples/cutpanel.h"
#include "ui/samples/priorpanel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSplitter>
#include <QStackedWidget>

namespace kindred {

GalleryPage::GalleryPage(Workspace& workspace, Banner& banner)
    : m_workspace(&workspace), m_model(new GalleryModel(workspace.session(), this)),
      m_view(new GalleryView(*m_model, workspace.project().thumbnails())),
      m_tabs(new ViewTabs(workspace.session(), *m_model)),
      m_filters(new FilterBar(workspace.session(), *m_model)), m_headline(lineLabel()),
      m_pages(new QStackedWidget), m_panes(new QStackedWidget),
      m_compare(new ComparePanel(workspace.session().runs(), workspace.project().jobs(), banner)),
      m_thresholdBar(new ThresholdBar(workspace.session(), banner)),
      m_roundBar(new RoundBar(workspace.session(), *m_model, banner))
{
    m_headline->setObjectName("headline");
    m_headline->setContentsMargins(8, 4, 8, 3);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_headline);
    layout->addWidget(m_tabs);
    layout->addWidget(m_filters);
    layout->addWidget(makeMiddle(banner), 1);
    layout->addWidget(
        new Filmstrip(*new PictureSource(workspace.project().thumbnails(), this), *m_view));
    layout->addWidget(m_thresholdBar);
    layout->addWidget(m_roundBar);

    connect(m_tabs, &QTabBar::currentChanged, this, &GalleryPage::enterTab);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this](int index) {
        if (index >= 0) {
            showTab(static_cast<View>(index));
        }
    });
    connect(m_filters, &FilterBar::chosen, this, [this](const GalleryModel::Choice& choice) {
        restart([&] { m_model->setChoice(choice); });
    });
    connect(m_filters, &FilterBar::left, m_view, qOverload<>(&QWidget::setFocus));
    connect(m_model, &GalleryModel::recounted, this, &GalleryPage::refreshTexts);
    connect(m_model, &GalleryModel::asked, m_view, &GalleryView::goTo);
    connect(m_view, &GalleryView::showed, &workspace.project().pool(), &Pool::preferVisible);
    connectWorkspace();
}

QWidget* GalleryPage::makeMiddle(Banner& banner)
{
    auto* strip = new RoundStrip(m_workspace->session(), *m_model, *m_view);
    auto* how = new HowPage(m_workspace->session());
    auto* map = new MapPanel(m_workspace->session(), *m_view);
    auto* audit = new AuditPanel(m_workspace->session(), banner);
    m_pageOf = {{View::Strip, strip}, {View::How, how}};
    m_paneOf = {{View::Cut, new CutPanel(m_workspace->session(), m_workspace->scheduler())},
                {View::Prior, new PriorPanel(m_workspace->session(), m_workspace->scheduler())},
                {View::Audit, audit},
                {View::Compare, m_compare}};
    m_pages->addWidget(m_view);
    m_panes->addWidget(map);
    for (const auto& [tab, page] : m_pageOf) {
        m_pages->addWidget(page);
    }
    for (const auto& [tab, pane] : m_paneOf) {
        m_panes->addWidget(pane);
    }
    auto* middle = new QSplitter;
    middle->addWidget(m_pages);
    middle->addWidget(m_panes);
    middle->setChildrenCollapsible(false);
    middle->setSizes({550, 450});

    connect(strip, &RoundStrip::activated, this, [this] { showTab(View::Round); });
    connect(how, &HowPage::groupChosen, this, [this](qsizetype group) {
        showTab(View::Suggested);
        restart([&] { m_model->setGroup(group); });
    });
    connect(map, &MapPanel::lassoed, this, [this](const Items& items) {
        showList({View::Lassoed, items});
        m_view->selectAll();
    });
    connect(audit, &AuditPanel::drew, this, [this] { showTab(View::Audit); });
    connect(m_compare, &ComparePanel::flipsChosen, this, [this](const GalleryModel::List& list) {
        m_model->setList(list);
        m_tabs->setView(list.view);
        enterTab();
    });
    connect(m_compare, &ComparePanel::ended, this, [this] {
        if (m_model->list().view == View::Compare) {
            m_model->setList({});
        }
        if (tab() == View::Compare) {
            showTab(View::Suggested);
        }
        m_tabs->refresh();
    });
    return middle;
}

void GalleryPage::connectWorkspace()
{
    const Runs* runs = &m_workspace->session().runs();
    connect(runs, &Runs::finished, this, [this] {
        // Whoever is correcting the rounds or settling the cut wants to see what became of that.
        showTab(isOfRounds(tab()) || tab() == View::Cut ? tab() : firstQueue());
    });
    connect(runs, &Runs::roundChanged, this, [this] {
        if (tab() == View::Round) {
            restart([] {});
        }
    });

    connect(runs, &Runs::runningChanged, this, &GalleryPage::refreshTexts);
    connect(&m_workspace->session().runs(), &Runs::staleChanged, this, &GalleryPage::refreshTexts);
    connect(&m_workspace->session(), &TaskSession::taskChanged, this,
            [this, runs] { showTab(runs->shown() == nullptr ? View::All : firstQueue()); });
    connect(&m_workspace->session(), &TaskSession::classesChanged, this,
            [this] { isOfAllClasses(tab()) ? refreshTexts() : enterTab(); });
    connect(&m_workspace->wordSearch(), &WordSearch::listed, this, [this](const Items& items) {
        // Someone who has gone on to another tab has seen enough.
        if (tab() == View::Similar) {
            m_model->setList({View::Similar, items});
            enterTab();
        }
    });
    connect(&m_workspace->project().explorer(), &Explorer::foundAlike, &m_workspace->wordSearch(),
            &WordSearch::stopListing);

    connect(&m_workspace->project().explorer(), &Explorer::foundAlike, this,
            [this](const Items& items) { showList({View::Similar, items}); });
}

View GalleryPage::firstQueue() const
{
    return m_workspace->session().runs().ranking().run.isSort() ? View::Ask : View::Suggested;
}

View GalleryPage::tab() const
{
    return m_tabs->view();
}

bool GalleryPage::hasTab(View tab) const
{
    return m_tabs->has(tab);
}

void GalleryPage::showTab(View tab)
{
    m_tabs->setView(tab);
    enterTab();
    m_pages->currentWidget()->setFocus();
}

void GalleryPage::showList(GalleryModel::List list)
{
    const View view = list.view;
    m_model->setList(std::move(list));
    showTab(view);
}

void GalleryPage::enterTab()
{
    // Behind the strip and the groups, the gallery holds the image that keys and the inspector
    // mean.
    View view = tab() == View::How ? View::Suggested : tab();
    view = isOfRounds(view) ? View::Round : view;
    m_workspace->scheduler().holdRetraining(view == View::Round);
    m_pages->setCurrentWidget(m_pageOf.contains(tab()) ? m_pageOf.at(tab()) : m_view);
    m_filters->setVisible(!isBlind(tab()) && !m_pageOf.contains(tab()));
    showPane();
    if (view == View::Round && m_model->view() == view) {
        refreshTexts();
    } else {
        restart([&] { m_model->setView(view); });
    }
    Q_EMIT tabEntered();
}

void GalleryPage::showPane()
{
    const bool own = m_paneOf.contains(tab());
    m_panes->setVisible(own || m_mapShown);
    m_panes->setCurrentWidget(own ? m_paneOf.at(tab()) : m_panes->widget(0));
}

void GalleryPage::setMapShown(bool shown)
{
    m_mapShown = shown;
    shown&& m_paneOf.contains(tab()) ? showTab(View::All) : showPane();
}

void GalleryPage::showRound(qsizetype round)
{
    m_workspace->session().runs().setRound(round);
    showTab(tab() == View::Strip ? View::Strip : View::Round);
}

void GalleryPage::toggleStack()
{
    m_view->goTo(m_model->toggleStack(m_view->currentIndex().row()));
}

void GalleryPage::showComparison()
{
    m_compare->start();
    m_view->setFocus();
}

void GalleryPage::restart(const std::function<void()>& change)
{
    change();
    const auto isOpen = [this](const ItemId item) {
        return m_workspace->session().book().labelOf(item) == Label::None;
    };
    const Items& items = m_model->items();
    m_view->scrollToTop();
    m_view->goTo(
        isBlind(tab()) ? static_cast<int>(std::ranges::find_if(items, isOpen) - items.begin()) : 0);
}

void GalleryPage::refreshTexts()
{
    m_tabs->refresh();
    const auto [text, kind] = headlineFor(*m_workspace, tab());
    QFont weight = font();
    weight.setBold(kind == Headline::Kind::Verdict);
    m_headline->setFont(weight);
    m_headline->setForegroundRole(kind == Headline::Kind::Hint ? QPalette::PlaceholderText
                                                               : QPalette::WindowText);
    m_headline->setText(text);
    m_headline->setEnabled(kind == Headline::Kind::Hint || !m_workspace->session().runs().stale());

    const Runs& runs = m_workspace->session().runs();
    // A saved model has no reference images to show.
    m_view->setPaired(m_model->view() == View::Suggested &&
                      m_workspace->session().task() == Task::Drift && !runs.ranking().run.applied);
    m_thresholdBar->setVisible(runs.shown() != nullptr && !isOfRounds(tab()) &&
                               tab() != View::How && !m_model->showsAllClasses());
    m_roundBar->setVisible(runs.hasRounds() && isOfRounds(tab()));
    m_view->setEmptyText(m_model->rowCount() == 0 ? emptyTextFor(*m_workspace, *m_model)
                                                  : QString());
}

} // namespace kindred
