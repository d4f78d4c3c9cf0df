#include "ui/gallery/gallerypage.h"

#include "base/errors.h"
#include "ui/drift/howpage.h"
#include "ui/gallery/filmstrip.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/guidance.h"
#include "ui/gallery/thresholdbar.h"
#include "ui/gallery/viewtabs.h"
#include "ui/map/mappanel.h"
#include "ui/path/answerbar.h"
#include "ui/path/stagebar.h"
#include "ui/rounds/roundbar.h"
#include "ui/rounds/roundstrip.h"
#include "ui/runs/comparepanel.h"
#include "ui/samples/checkpanel.h"
#include "ui/widgets/keymap.h"

#include <QBoxLayout>
#include <QSlider>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolBar>

namespace kindred {

GalleryPage::GalleryPage(Workspace& workspace, Banner& banner)
    : m_workspace(&workspace), m_model(new GalleryModel(workspace.session(), this)),
      m_view(new GalleryView(*m_model, workspace.project().thumbnails())),
      m_tabs(new ViewTabs(workspace.session(), *m_model)),
      m_filters(new FilterBar(workspace.session(), *m_model)), m_answer(new AnswerBar(workspace)),
      m_stages(new StageBar), m_check(new CheckPanel(workspace, banner)),
      m_labelTools(new QToolBar), m_viewTools(new QToolBar), m_pages(new QStackedWidget),
      m_panes(new QStackedWidget),
      m_compare(new ComparePanel(workspace.session().runs(), workspace.project().jobs(), banner)),
      m_thresholdBar(new ThresholdBar(workspace.session(), banner)),
      m_roundBar(new RoundBar(workspace.session(), *m_model, banner))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    auto* tabRow = new QHBoxLayout;
    tabRow->setContentsMargins(2, 0, 0, 0);
    tabRow->addWidget(m_tabs, 0, Qt::AlignBottom);
    tabRow->addWidget(m_filters->controls(), 1);
    layout->addWidget(m_answer);
    layout->addLayout(tabRow);
    layout->addWidget(m_filters);
    layout->addWidget(makeMiddle(), 1);
    layout->addWidget(
        new Filmstrip(*new PictureSource(workspace.project().thumbnails(), this), *m_view));
    layout->addWidget(m_roundBar);
    layout->addLayout(makeToolRow());
    connect(m_stages, &StageBar::chosen, this, &GalleryPage::showStage);
    connect(m_answer, &AnswerBar::nextStepChosen, this, &GalleryPage::take);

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

QLayout* GalleryPage::makeToolRow()
{
    auto* size = new QSlider(Qt::Horizontal);
    size->setObjectName("cellSide");
    size->setAccessibleName(tr("Size of the pictures"));
    size->setToolTip(tr("The size of the pictures. Ctrl and the wheel change it too."));
    size->setRange(GalleryView::kMinCellSide, GalleryView::kMaxCellSide);
    size->setSingleStep(16);
    size->setPageStep(64);
    size->setValue(m_view->cellSide());
    size->setFixedWidth(80);
    size->setFocusPolicy(Qt::TabFocus);
    connect(size, &QSlider::valueChanged, m_view, &GalleryView::setCellSide);
    connect(m_view, &GalleryView::cellSideChanged, size, &QSlider::setValue);
    for (QToolBar* tools : {m_labelTools, m_viewTools}) {
        tools->setIconSize({16, 16});
    }
    m_labelTools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 10, 0);
    row->addWidget(m_labelTools);
    row->addWidget(m_thresholdBar, 1);
    row->addStretch();
    row->addWidget(m_viewTools);
    row->addWidget(size);
    return row;
}

QWidget* GalleryPage::makeMiddle()
{
    auto* strip = new RoundStrip(m_workspace->session(), *m_model, *m_view);
    auto* how = new HowPage(m_workspace->session());
    auto* map = new MapPanel(m_workspace->session(), *m_view);

    m_pageOf = {{View::Strip, strip}, {View::How, how}};
    m_paneOf = {{View::Cut, m_check},
                {View::Prior, m_check},
                {View::Audit, m_check},
                {View::Compare, m_compare}};
    m_pages->addWidget(m_view);
    m_panes->addWidget(map);
    for (const auto& [tab, page] : m_pageOf) {
        m_pages->addWidget(page);
    }
    m_panes->addWidget(m_check);
    m_panes->addWidget(m_compare);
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
    connect(m_check, &CheckPanel::partChosen, this, &GalleryPage::showTab);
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
        const bool stays = (isOfRounds(tab()) && hasTab(tab())) || tab() == View::Cut;
        showTab(stays ? tab() : firstQueue());
        if (isOfRounds(tab())) {
            avoidEmptyRound(m_workspace->session().runs().round());
        }
    });
    connect(runs, &Runs::roundChanged, this, [this] {
        if (tab() == View::Round) {
            restart([] {});
        }
    });

    connect(runs, &Runs::runningChanged, this, &GalleryPage::refreshTexts);
    connect(&m_workspace->watch(), &WatchSession::changed, this, &GalleryPage::refreshTexts);
    connect(&m_workspace->session(), &TaskSession::opened, m_view, &GalleryView::forgetShape);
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

void GalleryPage::showStage(Stage stage)
{
    if (stage == Stage::Export) {
        Q_EMIT exportWanted();
        return;
    }
    showTab(std::array{View::All, firstQueue(), dueCheck(m_workspace->session())}.at(
        std::to_underlying(stage)));
    Q_EMIT movedOn();
}

void GalleryPage::take(const NextStep& step)
{
    switch (step.kind) {
    case NextStep::Kind::Show:
        showTab(step.view);
        Q_EMIT movedOn();
        break;
    case NextStep::Kind::StartAudit:
        m_check->startAudit();
        Q_EMIT movedOn();
        break;
    case NextStep::Kind::Run:
        Q_EMIT runWanted();
        break;
    case NextStep::Kind::Export:
        Q_EMIT exportWanted();
        break;
    case NextStep::Kind::None:
        break;
    }
}

void GalleryPage::avoidEmptyRound(qsizetype earliest)
{
    using Change = GalleryModel::Change;
    Runs& runs = m_workspace->session().runs();
    for (const Change change :
         {m_model->change(), Change::ToPositive, Change::Flipped, Change::ToNegative}) {
        for (qsizetype round = runs.round(); round >= earliest; --round) {
            if (!m_model->changedIn(round, change).isEmpty()) {
                runs.setRound(round);
                m_model->setChange(change);
                return;
            }
        }
    }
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
    if (std::exchange(m_entered, tab()) != tab() && isOfRounds(tab())) {
        avoidEmptyRound(0);
    }
    m_pages->setCurrentWidget(m_pageOf.contains(tab()) ? m_pageOf.at(tab()) : m_view);
    m_filters->setAvailable(!isBlind(tab()) && !m_pageOf.contains(tab()));
    m_tabs->setHidden(isBlind(tab()));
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
    m_panes->setMaximumWidth(isBlind(tab()) ? m_check->sizeHint().width() : QWIDGETSIZE_MAX);
    if (isBlind(tab())) {
        m_check->showPart(tab());
    }
}

void GalleryPage::setMapShown(bool shown)
{
    m_mapShown = shown;
    shown&& m_paneOf.contains(tab()) ? showTab(View::All) : showPane();
}

void GalleryPage::showRound(qsizetype round)
{
    m_workspace->session().runs().setRound(round);
    if (!isOfRounds(tab())) {
        // The round that was asked for stays, if it has anything to show.
        avoidEmptyRound(m_workspace->session().runs().round());
    }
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
    const Runs& runs = m_workspace->session().runs();
    m_answer->refresh(tab());
    if (m_workspace->project().isOpen()) {
        m_stages->showStage(m_tabs->stage(), runs.shown() != nullptr);
    }
    // A saved model has no reference images to show.
    m_view->setPaired(m_model->view() == View::Suggested &&
                      m_workspace->session().task() == Task::Drift && !runs.ranking().run.applied);
    m_thresholdBar->setVisible(runs.shown() != nullptr && !isOfRounds(tab()) &&
                               tab() != View::How && !m_model->showsAllClasses());
    m_roundBar->setVisible(runs.hasRounds() && isOfRounds(tab()));
    m_view->setEmptyText(m_model->rowCount() == 0 ? withKeys(emptyTextFor(*m_workspace, *m_model))
                                                  : QString());
}

} // namespace kindred
