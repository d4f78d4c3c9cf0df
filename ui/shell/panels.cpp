#include "ui/shell/panels.h"

#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/classes/classpanel.h"
#include "ui/events/eventspanel.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/gallerypage.h"
#include "ui/gallery/inspector.h"
#include "ui/runs/plotspanel.h"
#include "ui/runs/runlist.h"
#include "ui/runs/runpanel.h"
#include "ui/shell/statusstrip.h"
#include "ui/sources/sourcetree.h"
#include "ui/watch/watchpanel.h"

#include <QDockWidget>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kSidebarWidthKey = "window/sidebar"_L1;

} // namespace

Panels::Panels(QMainWindow& window, const WindowParts& parts, StatusStrip& status)
    : QObject(&window), m_window(&window), m_parts(parts), m_status(&status)
{
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addSidebar();
    addClasses();
    addPlots();
    addEvents();
    addWatch();
}

QList<QAction*> Panels::toggles() const
{
    QList<QAction*> actions{m_sidebar->toggleViewAction()};
    std::ranges::transform(m_atBottom, std::back_inserter(actions), &QDockWidget::toggleViewAction);
    return actions;
}

void Panels::reveal()
{
    m_sidebar->show();
    m_window->resizeDocks(
        {m_sidebar},
        {QSettings().value(kSidebarWidthKey, std::max(264, m_window->width() / 6)).toInt()},
        Qt::Horizontal);
    showClasses();
}

void Panels::saveLayout() const
{
    if (!m_sidebar->isHidden()) {
        QSettings().setValue(kSidebarWidthKey, m_sidebar->width());
    }
}

QDockWidget* Panels::addDock(const char* name, const QString& title, QWidget* panel,
                             Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, m_window);
    dock->setObjectName(QLatin1StringView(name) + "Dock"_L1);
    dock->setFeatures(QDockWidget::DockWidgetClosable);
    dock->setTitleBarWidget(new QWidget);
    dock->setWidget(panel);
    dock->hide();
    m_window->addDockWidget(area, dock);
    return dock;
}

QDockWidget* Panels::addBottomDock(const char* name, const QString& title, Qt::Key key,
                                   QWidget* panel)
{
    QDockWidget* dock = addDock(name, title, panel, Qt::BottomDockWidgetArea);
    QAction* toggle = dock->toggleViewAction();
    toggle->setShortcut(key);
    toggle->setIcon(lineIcon(QString::fromLatin1(name)));
    toggle->setIconVisibleInMenu(false);
    m_status->addToggle(*toggle);
    connect(toggle, &QAction::triggered, this, [this, dock](bool shown) {
        m_plotsOpenedByRun = false;
        if (shown) {
            showAtBottom(dock);
        }
    });
    m_atBottom << dock;
    return dock;
}

void Panels::showAtBottom(QDockWidget* dock)
{
    for (QDockWidget* other : std::as_const(m_atBottom)) {
        other->setVisible(other == dock);
    }
    m_window->resizeDocks({dock}, {std::clamp(m_window->height() / 3, 200, 340)}, Qt::Vertical);
}

void Panels::addSidebar()
{
    auto* tabs = new QTabWidget;
    tabs->setObjectName("sideTabs");
    tabs->tabBar()->setAccessibleName(tr("Folders, runs and settings"));
    tabs->tabBar()->setFocusPolicy(Qt::TabFocus);
    tabs->addTab(m_parts.sources, tr("Folders"));
    tabs->addTab(m_parts.runList, tr("Runs"));
    tabs->addTab(m_parts.runPanel, tr("Settings"));
    auto* column = new QSplitter(Qt::Vertical);
    column->setChildrenCollapsible(false);
    column->addWidget(new Inspector(m_parts.workspace->session(), m_parts.gallery->model(),
                                    m_parts.gallery->view()));
    column->addWidget(tabs);
    column->setSizes({1400, 1000});
    connect(m_parts.runPanel, &RunPanel::unfolded, column,
            [column](bool open) { column->setSizes({open ? 300 : 1400, 1000}); });
    m_sidebar = addDock("sidebar", tr("Sidebar"), column, Qt::RightDockWidgetArea);
    m_sidebar->toggleViewAction()->setShortcut(Qt::Key_I);
    // Drift starts with a tick in the folders.
    connect(&m_parts.workspace->session(), &TaskSession::taskChanged, tabs, [this, tabs] {
        const TaskSession& session = m_parts.workspace->session();
        if (session.task() == Task::Drift && session.runs().shown() == nullptr) {
            tabs->setCurrentWidget(m_parts.sources);
        }
    });
}

void Panels::addClasses()
{
    TaskSession* session = &m_parts.workspace->session();
    GalleryPage* gallery = m_parts.gallery;
    auto* panel = new ClassPanel(*session, *m_parts.banner);
    m_classes = addDock("classes", tr("Classes"), panel, Qt::LeftDockWidgetArea);
    connect(session, &TaskSession::taskChanged, this, &Panels::showClasses);
    connect(panel, &ClassPanel::listChosen, gallery, &GalleryPage::showList);
    connect(panel, &ClassPanel::classChosen, gallery, [gallery] {
        gallery->showTab(isOfAllClasses(gallery->tab()) ? View::Suggested : gallery->tab());
    });
}

void Panels::showClasses()
{
    const bool sorts = m_parts.workspace->session().sorts();
    const bool comes = sorts && m_classes->isHidden();
    m_classes->setVisible(sorts);
    if (comes) {
        m_window->resizeDocks({m_classes}, {m_classes->widget()->sizeHint().width()},
                              Qt::Horizontal);
    }
}

void Panels::addPlots()
{
    TaskSession* session = &m_parts.workspace->session();
    GalleryPage* gallery = m_parts.gallery;
    auto* panel = new PlotsPanel(*session);
    m_plots = addBottomDock("plots", tr("Plots"), Qt::Key_G, panel);
    connect(panel, &PlotsPanel::roundChosen, gallery, &GalleryPage::showRound);
    connect(panel, &PlotsPanel::rivalsWanted, this, &Panels::rivalsWanted);
    connect(panel, &PlotsPanel::dismissed, m_plots, &QWidget::hide);
    connect(&session->runs(), &Runs::runningChanged, this, [this, session] {
        if (session->runs().running() && !session->sorts() && m_plots->isHidden()) {
            showAtBottom(m_plots);
            m_plotsOpenedByRun = true;
        }
    });
    connect(&gallery->view(), &GalleryView::browsed, this, &Panels::foldPlots);
    connect(gallery, &GalleryPage::movedOn, this, &Panels::foldPlots);
    connect(session, &TaskSession::labelsChanged, this, &Panels::foldPlots);
}

void Panels::foldPlots()
{
    // Whoever studies the rounds reads them from the plots.
    if (m_plotsOpenedByRun && !m_parts.workspace->session().runs().running() &&
        !isOfRounds(m_parts.gallery->tab())) {
        m_plotsOpenedByRun = false;
        m_plots->hide();
    }
}

void Panels::addEvents()
{
    GalleryPage* gallery = m_parts.gallery;
    auto* panel = new EventsPanel(m_parts.workspace->session());
    addBottomDock("events", tr("Events"), Qt::Key_E, panel);
    connect(panel, &EventsPanel::chosen, gallery,
            [gallery](const Items& items, const QString& name) {
                gallery->filters().setChosen(items, name);
                gallery->showTab(View::All);
            });
}

void Panels::addWatch()
{
    WatchSession& watch = m_parts.workspace->watch();
    auto* panel = new WatchPanel(watch, *m_parts.banner);
    QDockWidget* dock = addBottomDock("watch", tr("Watch"), Qt::Key_W, panel);
    // A project that has just been opened gets its sidebar first.
    connect(
        &watch, &WatchSession::appeared, this, [this, dock] { showAtBottom(dock); },
        Qt::QueuedConnection);
    connect(&watch, &WatchSession::alarmRaised, panel, [this, panel](const WatchEvent& alarm) {
        // Without a pool, the gallery is free for the watch.
        if (m_parts.workspace->project().pool().roots().isEmpty()) {
            panel->showImagesOf(alarm);
        }
    });
    connect(panel, &WatchPanel::listChosen, this,
            [this](const WatchSession::Images& images, const QString& title) {
                m_parts.gallery->showList({View::Chosen, images.items, images.findings, title});
            });
}

} // namespace kindred
