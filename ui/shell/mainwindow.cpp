#include "ui/shell/mainwindow.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/classes/classpanel.h"
#include "ui/events/eventspanel.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/gallerypage.h"
#include "ui/gallery/inspector.h"
#include "ui/gallery/largeview.h"
#include "ui/runs/plotspanel.h"
#include "ui/runs/runlist.h"
#include "ui/runs/runpanel.h"
#include "ui/shell/importer.h"
#include "ui/shell/labeler.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/recent.h"
#include "ui/shell/statusstrip.h"
#include "ui/shell/welcomepage.h"
#include "ui/sources/sourcetree.h"
#include "ui/watch/watchpanel.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kGeometryKey = "window/geometry"_L1;
constexpr auto kDocksKey = "window/docks"_L1;

QStringList localPaths(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Workspace& workspace) : m_pages(new QStackedWidget)
{
    auto* banner = new Banner;
    auto* project = new ProjectActions(workspace, *banner, this);
    auto* gallery = new GalleryPage(workspace, *banner);
    auto* sources = new SourceTree(workspace.session(), *banner);
    auto* runPanel = new RunPanel(workspace.session(), *banner);
    auto* plots = new PlotsPanel(workspace.session());
    auto* status = new StatusStrip(workspace.session());
    auto* labeler = new Labeler(workspace.session(), gallery->view(), *banner, this);
    auto* importer = new Importer(workspace.session(), *labeler, *banner, this);
    auto* runList = new RunList(workspace.session(), workspace.scheduler(), *banner);
    auto* largeView = new LargeView(workspace.project().thumbnails(), gallery->view(), *this);
    m_parts = {&workspace, banner,   project, gallery,  labeler,
               sources,    runPanel, runList, largeView};

    m_pages->addWidget(new WelcomePage(*project));
    m_pages->addWidget(gallery);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(banner);
    layout->addWidget(m_pages, 1);
    setStatusBar(status);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addPanel(u"Sources"_s, sources, Qt::LeftDockWidgetArea);
    addClassPanel();
    addPanel(u"Runs"_s, runList, Qt::LeftDockWidgetArea);
    addPanel(u"Inspector"_s, new Inspector(workspace.session(), gallery->model(), gallery->view()),
             Qt::RightDockWidgetArea);
    addPanel(u"Run"_s, runPanel, Qt::RightDockWidgetArea);
    connect(runPanel, &RunPanel::unfolded, this,
            [this, runPanel, dock = m_docks.last()](bool open) {
                resizeDocks({dock}, {open ? height() * 3 / 5 : runPanel->sizeHint().height()},
                            Qt::Vertical);
            });
    addPanel(u"Plots"_s, plots, Qt::BottomDockWidgetArea);
    addEventsPanel();
    addWatchPanel();
    new Menus(*this, m_parts, m_docks);

    connect(sources, &SourceTree::folderChosen, &gallery->filters(), &FilterBar::setFolder);
    connect(&gallery->filters(), &FilterBar::cleared, sources, &SourceTree::clearSelection);
    connect(banner, &Banner::added, largeView, &LargeView::dismiss);
    connect(largeView, &LargeView::boxDrawn, labeler, &Labeler::addBox);
    connect(largeView, &LargeView::boxesCleared, labeler, &Labeler::clearBoxes);
    connect(project, &ProjectActions::examplesGiven, this, &MainWindow::takeExamples);
    connect(project, &ProjectActions::labelListGiven, importer, &Importer::fromList);
    connect(project, &ProjectActions::classFoldersGiven, importer, &Importer::fromFolders);
    connect(importer, &Importer::announced, status, &StatusStrip::announce);
    connect(plots, &PlotsPanel::roundChosen, gallery, &GalleryPage::showRound);
    // A new ranking is of the whole pool, and the folder that the picks came from would hide it.
    connect(&workspace.session().runs(), &Runs::finished, sources, &SourceTree::clearSelection);
    connect(&workspace.session().runs(), &Runs::finished, banner, [banner, &workspace] {
        // Find's cautions stand above the gallery already.
        const Run& run = *workspace.session().runs().shown();
        for (const QString& warning : run.isDrift() || run.findResult().heldBack > 0 ||
                                              run.training.ending != Ending::Finished
                                          ? run.warnings
                                          : QStringList()) {
            banner->add(warning);
        }
    });
    connect(project, &ProjectActions::announced, status, &StatusStrip::announce);
    connect(&workspace, &Workspace::problem, banner, &Banner::add);
    connect(&workspace.project().watch(), &FolderWatch::changed, this, &MainWindow::tellOfChanges);
    connect(&workspace.session(), &TaskSession::opened, this, &MainWindow::showProject);
    connect(&workspace, &Workspace::moved, this, &MainWindow::showProject);
    for (const QString& problem : workspace.session().methods().problems()) {
        banner->add(problem);
    }

    setWindowTitle(u"Kindred"_s);
    setWindowIcon(QIcon(u":/icons/kindred.svg"_s));
    setAcceptDrops(true);
    m_pages->currentWidget()->setFocus();
    if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) {
        resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(8, 40)));
    }
}

void MainWindow::open(const QString& path) const
{
    m_parts.project->open(path);
}

void MainWindow::addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setWidget(panel);
    dock->hide();
    addDockWidget(area, dock);
    if (area == Qt::BottomDockWidgetArea) {
        shareBottom(dock);
    }
    m_docks << dock;
}

void MainWindow::shareBottom(QDockWidget* dock)
{
    m_bottomDocks << dock;
    connect(dock->toggleViewAction(), &QAction::triggered, this, [this, dock](bool shown) {
        for (QDockWidget* other : std::as_const(m_bottomDocks)) {
            if (other != dock && dockWidgetArea(other) == dockWidgetArea(dock) &&
                !other->isFloating() && !dock->isFloating()) {
                other->setVisible(!shown && other == m_bottomDocks.first());
            }
        }
    });
}

void MainWindow::addWatchPanel()
{
    WatchSession& watch = m_parts.workspace->watch();
    auto* panel = new WatchPanel(watch, *m_parts.banner);
    addPanel(u"Watch"_s, panel, Qt::BottomDockWidgetArea);
    QAction* toggle = m_docks.last()->toggleViewAction();
    toggle->setShortcut(Qt::Key_W);
    // A project that has just been opened gets its docks back first.
    connect(
        &watch, &WatchSession::appeared, this,
        [toggle] {
            if (!toggle->isChecked()) {
                toggle->trigger();
            }
        },
        Qt::QueuedConnection);
    connect(panel, &WatchPanel::listChosen, this,
            [this](const WatchSession::Images& images, const QString& title) {
                m_parts.gallery->showList({View::Chosen, images.items, images.findings, title});
            });
}

void MainWindow::addClassPanel()
{
    TaskSession* session = &m_parts.workspace->session();
    GalleryPage* gallery = m_parts.gallery;
    auto* panel = new ClassPanel(*session, *m_parts.banner);
    addPanel(u"Classes"_s, panel, Qt::LeftDockWidgetArea);
    // It comes and goes with Sort, so the View menu does not list it.
    m_classDock = m_docks.takeLast();
    m_classDock->setFeatures(QDockWidget::DockWidgetMovable);
    connect(session, &TaskSession::taskChanged, this, &MainWindow::showClassPanel);
    connect(panel, &ClassPanel::listChosen, gallery, &GalleryPage::showList);
    connect(panel, &ClassPanel::classChosen, gallery, [gallery] {
        gallery->showTab(isOfAllClasses(gallery->tab()) ? View::Suggested : gallery->tab());
    });
}

void MainWindow::addEventsPanel()
{
    GalleryPage* gallery = m_parts.gallery;
    auto* panel = new EventsPanel(m_parts.workspace->session());

    addPanel(u"Events"_s, panel, Qt::BottomDockWidgetArea);
    m_docks.last()->toggleViewAction()->setShortcut(Qt::Key_E);
    connect(panel, &EventsPanel::chosen, gallery,
            [gallery](const Items& items, const QString& name) {
                gallery->filters().setChosen(items, name);
                gallery->showTab(View::All);
            });
}

void MainWindow::showClassPanel()
{
    const bool sorts = m_parts.workspace->session().sorts();
    const bool comes = sorts && m_classDock->isHidden();
    m_classDock->setVisible(sorts);
    if (comes) {
        const QSize wanted = m_classDock->widget()->sizeHint();
        resizeDocks({m_classDock}, {std::max(wanted.width(), m_classDock->width())},
                    Qt::Horizontal);
        resizeDocks({m_classDock}, {std::min(wanted.height(), height() * 3 / 5)}, Qt::Vertical);
    }
}

void MainWindow::showProject()
{
    const QString path = m_parts.workspace->project().path();
    setWindowTitle(projectTitle(path) + u" – Kindred"_s);
    rememberProject(path);
    if (m_pages->currentWidget() != m_parts.gallery) {
        m_pages->setCurrentWidget(m_parts.gallery);
        for (QDockWidget* dock : std::as_const(m_docks)) {
            dock->setVisible(m_bottomDocks.indexOf(dock) <= 0);
        }
        restoreState(QSettings().value(kDocksKey).toByteArray());
        showClassPanel();
    }
    m_parts.gallery->view().setFocus();
}

void MainWindow::tellOfChanges(const Changes& changes)
{
    const Workspace& workspace = *m_parts.workspace;
    const QString text = u"Images have changed on disk: %1."_s.arg(changes.text());
    const Run* shown = workspace.session().runs().shown();
    const bool follows = workspace.session().task() == Task::Find &&
                         workspace.scheduler().retrains() &&
                         !workspace.session().settings().encoder.trainsNetwork();
    if (shown != nullptr && (!follows || shown->applied)) {
        m_parts.banner->add(text +
                            u" The result on show is from before. Run again to take that in."_s);
    } else {
        qobject_cast<StatusStrip*>(statusBar())->announce(text);
    }
}

void MainWindow::takeExamples(const Items& images)
{
    Workspace& workspace = *m_parts.workspace;
    m_parts.labeler->addExamples(images);
    if (workspace.session().task() == Task::Find && workspace.project().explorer().catalog()) {
        m_parts.banner->check(workspace.project().explorer().findAlike(images));
        qobject_cast<StatusStrip*>(statusBar())
            ->announce(
                u"Added %1. Ctrl+Z takes that back."_s.arg(countText(images.size(), u"pick"_s)));
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localPaths(*event->mimeData()).isEmpty()) {
        // Never a move, after which the file manager would delete the originals.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_parts.project->take(localPaths(*event->mimeData()));
}

void MainWindow::closeWithoutAsking()
{
    m_asksBeforeLoss = false;
    close();
}

bool MainWindow::confirmQuit(const QString& loss)
{
    QMessageBox question(QMessageBox::Warning, u"Quit Kindred?"_s, loss, QMessageBox::NoButton,
                         this);
    question.setTextFormat(Qt::PlainText);
    const QPushButton* quit = question.addButton(u"&Quit anyway"_s, QMessageBox::DestructiveRole);
    question.setDefaultButton(question.addButton(u"&Stay"_s, QMessageBox::RejectRole));
    if (m_asksBeforeLoss) {
        question.exec();
    }
    return !m_asksBeforeLoss || question.clickedButton() == quit;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_parts.project->exporting() &&
        !confirmQuit(u"An export is under way. If you quit now, it writes nothing."_s)) {
        event->ignore();
        return;
    }
    if (const auto saved = m_parts.workspace->saveWork();
        !saved &&
        !confirmQuit(messageOf(saved.error()) + u" Your labels themselves are saved."_s)) {
        event->ignore();
        return;
    }
    m_parts.workspace->project().jobs().stopAll();
    QSettings settings;
    settings.setValue(kGeometryKey, saveGeometry());
    // The welcome page hides every dock, which is no layout to remember.
    if (m_pages->currentWidget() == m_parts.gallery) {
        settings.setValue(kDocksKey, saveState());
    }
}

} // namespace kindred
