#include "ui/shell/mainwindow.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/gallerypage.h"
#include "ui/gallery/largeview.h"
#include "ui/runs/runlist.h"
#include "ui/runs/runpanel.h"
#include "ui/shell/importer.h"
#include "ui/shell/labeler.h"
#include "ui/shell/panels.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/recent.h"
#include "ui/shell/statusstrip.h"
#include "ui/shell/welcomepage.h"
#include "ui/sources/sourcetree.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/typeahead.h"

#include <QBoxLayout>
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
    applyTheme(*this);
    new TypeAhead(*this);
    auto* banner = new Banner;
    auto* project = new ProjectActions(workspace, *banner, this);
    auto* gallery = new GalleryPage(workspace, *banner);
    auto* sources = new SourceTree(workspace.session(), *banner);
    auto* runPanel = new RunPanel(workspace.session(), *banner);

    auto* status = new StatusStrip(workspace.session(), *banner);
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
    m_panels = new Panels(*this, m_parts, *status);
    const auto* menus = new Menus(*this, m_parts, m_panels->toggles());

    connect(m_panels, &Panels::rivalsWanted, menus, &Menus::compareMethods);
    connect(gallery, &GalleryPage::runWanted, runPanel, &RunPanel::run);
    connect(sources, &SourceTree::folderChosen, &gallery->filters(), &FilterBar::setFolder);
    connect(&gallery->filters(), &FilterBar::cleared, sources, &SourceTree::clearSelection);
    connect(banner, &Banner::added, largeView, &LargeView::dismiss);
    connect(largeView, &LargeView::boxDrawn, labeler, &Labeler::addBox);
    connect(largeView, &LargeView::boxesCleared, labeler, &Labeler::clearBoxes);
    connect(project, &ProjectActions::examplesGiven, this, &MainWindow::takeExamples);
    connect(project, &ProjectActions::labelListGiven, importer, &Importer::fromList);
    connect(project, &ProjectActions::classFoldersGiven, importer, &Importer::fromFolders);
    connect(importer, &Importer::announced, status, &StatusStrip::announce);

    // A new ranking is of the whole pool, and the folder that the picks came from would hide it.
    connect(&workspace.session().runs(), &Runs::finished, sources, &SourceTree::clearSelection);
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
    // Qt would offer to hide the toolbar, for good.
    setContextMenuPolicy(Qt::NoContextMenu);
    m_pages->currentWidget()->setFocus();
    if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) {
        resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(8, 40)));
    }
}

void MainWindow::open(const QString& path) const
{
    m_parts.project->open(path);
}

void MainWindow::showProject()
{
    const QString path = m_parts.workspace->project().path();
    setWindowTitle(projectTitle(path) + tr(" – Kindred"));
    rememberProject(path);
    if (m_pages->currentWidget() != m_parts.gallery) {
        m_pages->setCurrentWidget(m_parts.gallery);
        m_panels->reveal();
    }
    m_parts.gallery->view().setFocus();
}

void MainWindow::tellOfChanges(const Changes& changes)
{
    const Workspace& workspace = *m_parts.workspace;
    const QString text = tr("Images have changed on disk: %1.").arg(changes.text());
    const Run* shown = workspace.session().runs().shown();
    const bool follows = workspace.session().task() == Task::Find &&
                         workspace.scheduler().retrains() &&
                         !workspace.session().settings().encoder.trainsNetwork();
    if (shown != nullptr && (!follows || shown->applied)) {
        m_parts.banner->add(text +
                            tr(" The result on show is from before. Run again to take that in."));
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
                tr("Added %1. Ctrl+Z takes that back.").arg(countText(images.size(), tr("pick"))));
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
    QMessageBox question(QMessageBox::Warning, tr("Quit Kindred?"), loss, QMessageBox::NoButton,
                         this);
    question.setTextFormat(Qt::PlainText);
    const QPushButton* quit = question.addButton(tr("&Quit anyway"), QMessageBox::DestructiveRole);
    question.setDefaultButton(question.addButton(tr("&Stay"), QMessageBox::RejectRole));
    if (m_asksBeforeLoss) {
        question.exec();
    }
    return !m_asksBeforeLoss || question.clickedButton() == quit;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_parts.project->exporting() &&
        !confirmQuit(tr("An export is under way. If you quit now, it writes nothing."))) {
        event->ignore();
        return;
    }
    if (const auto saved = m_parts.workspace->saveWork();
        !saved &&
        !confirmQuit(messageOf(saved.error()) + tr(" Your labels themselves are saved."))) {
        event->ignore();
        return;
    }
    m_parts.workspace->project().jobs().stopAll();
    QSettings().setValue(kGeometryKey, saveGeometry());
    m_panels->saveLayout();
}

} // namespace kindred
