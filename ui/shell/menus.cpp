#include "ui/shell/menus.h"

#include "platform/locations.h"
#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/gallery/gallerypage.h"
#include "ui/shell/keylist.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/recent.h"
#include "ui/shell/wordbox.h"
#include "ui/sources/orphansdialog.h"
#include "ui/sources/preparationdialog.h"
#include "ui/sources/sourcetree.h"

#include <QCoreApplication>
#include <QDesktopServices>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>

using namespace Qt::StringLiterals;

namespace kindred {

Menus::Menus(QMainWindow& window, const WindowParts& parts, const QList<QDockWidget*>& docks)
    : QObject(&window), m_window(&window), m_parts(parts), m_tools(window.addToolBar(u"Toolbar"_s))
{
    m_tools->setObjectName("toolbar");
    m_tools->setMovable(false);
    m_tools->setIconSize({18, 18});
    m_tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addFileMenu();
    // Its tools go last, since they change with the task and would move the others.
    QMenu* edit = window.menuBar()->addMenu(u"&Edit"_s);
    addRunMenu();
    addEditMenu(edit);
    addViewMenu(docks);
    addWordBox(edit);
    addHelpMenu();

    Workspace* workspace = parts.workspace;
    connect(&workspace->session(), &TaskSession::opened, this, &Menus::refresh);
    connect(&workspace->session(), &TaskSession::truthChanged, this, &Menus::refresh);
    connect(&workspace->session(), &TaskSession::classesChanged, this, &Menus::refresh);
    connect(&workspace->session(), &TaskSession::settingsChanged, this, &Menus::refresh);
    connect(&workspace->project().jobs(), &JobRunner::tick, this, &Menus::refresh);
    connect(&workspace->project().pool(), &Pool::changed, this, &Menus::refresh);
    connect(&workspace->session().runs(), &Runs::runningChanged, this, &Menus::refresh);
    connect(&workspace->session().runs(), &Runs::shownChanged, this, &Menus::refresh);
    connect(&workspace->session().runs(), &Runs::historyChanged, this, &Menus::refresh);
    connect(&workspace->session().book(), &LabelBook::orphaned, this, &Menus::refresh);
    connect(parts.gallery, &GalleryPage::tabEntered, this, &Menus::refresh);
    connect(parts.sources, &SourceTree::folderChosen, this, &Menus::refresh);
    refresh();
}

QAction* Menus::addCommand(QMenu* menu, const QString& text, const QKeySequence& keys,
                           const std::function<void()>& act, std::function<bool()> possible)
{
    QAction* action = menu->addAction(text, keys, this, act);
    m_conditions.emplace_back(action, std::move(possible));
    return action;
}

void Menus::addWordBox(QMenu* menu)
{
    TaskSession* session = &m_parts.workspace->session();
    auto* box = new WordBox(*session, *m_parts.banner);
    m_tools->addWidget(box);
    addCommand(
        menu, u"Search by &words"_s, u"/"_s,
        [=] {
            box->setFocus();
            box->selectAll();
        },
        [=] { return session->task() == Task::Find; });
    connect(box, &WordBox::searched, this,
            [gallery = m_parts.gallery, workspace = m_parts.workspace] {
                if (workspace->session().sorts()) {
                    gallery->showList({View::Similar});
                    workspace->wordSearch().startListing();
                } else {
                    workspace->scheduler().catchUp();
                    gallery->showTab(View::Suggested);
                }
                gallery->view().setFocus();
            });
}

void Menus::addTool(QAction* action, const QString& icon, const QString& text)
{
    action->setIcon(lineIcon(icon));
    action->setIconVisibleInMenu(false);
    action->setIconText(text);
    action->setObjectName(icon);
    action->setToolTip(
        u"%1 (%2)"_s.arg(text, action->shortcut().toString(QKeySequence::NativeText)));
    m_tools->addAction(action);
}

void Menus::nameByTask(QAction* action, const QString& inFind, const QString& inDrift,
                       const std::optional<QString>& inSort)
{
    connect(&m_parts.workspace->session(), &TaskSession::taskChanged, this, [=, this] {
        const TaskSession& session = m_parts.workspace->session();
        const QString ofTask = session.task() == Task::Find ? inFind : inDrift;
        const QString text = session.sorts() ? inSort.value_or(inFind) : ofTask;
        action->setVisible(!text.isEmpty());
        action->setText(text);
        action->setIconText(QString(text).remove(u'&'));
        action->setToolTip(u"%1 (%2)"_s.arg(action->iconText(),
                                            action->shortcut().toString(QKeySequence::NativeText)));
    });
    action->setVisible(!inFind.isEmpty());
}

void Menus::refresh()
{
    const bool open = !m_parts.workspace->project().path().isEmpty();
    for (const auto& [action, possible] : m_conditions) {
        action->setEnabled(open && (!possible || possible()));
    }
}

void Menus::addFileMenu()
{
    Workspace* workspace = m_parts.workspace;
    ProjectActions* project = m_parts.project;
    SourceTree* sources = m_parts.sources;
    QMenu* menu = m_window->menuBar()->addMenu(u"&File"_s);
    addTool(menu->addAction(u"&Open folder…"_s, u"Ctrl+O"_s, project,
                            &ProjectActions::chooseFolderToOpen),
            u"open"_s, u"Open folder"_s);
    menu->addAction(u"Open &project…"_s, u"Ctrl+Shift+O"_s, project,
                    &ProjectActions::chooseProjectToOpen);
    QMenu* recent = menu->addMenu(u"Open &recent"_s);
    connect(menu, &QMenu::aboutToShow, this, [recent, project] {
        recent->clear();
        for (const QString& path : recentProjects()) {
            recent->addAction(projectTitle(path).replace(u'&', u"&&"_s), project,
                              [=] { project->open(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addAction(u"Open the &Find sample"_s, project, [=] { project->openSample(Task::Find); });
    menu->addAction(u"Open the &Drift sample"_s, project,
                    [=] { project->openSample(Task::Drift); });

    menu->addSeparator();
    QAction* add =
        addCommand(menu, u"&Add folder…"_s, u"Ctrl+D"_s, [=] { project->chooseFolderToAdd(); });
    addTool(add, u"add"_s, u"Add folder"_s);
    QAction* remove = addCommand(
        menu, u"Remo&ve folder from the pool"_s, {},
        [this, workspace, sources] {
            m_parts.banner->check(workspace->project().removeFolder(sources->currentRoot()));
        },
        [=] { return !sources->currentRoot().isEmpty(); });
    const auto moved = [workspace, sources] {
        const auto& folders = workspace->project().pool().folders();
        const auto missing = std::ranges::find_if(folders, &Pool::Folder::missing);
        return missing == folders.end() ? sources->currentRoot() : missing->root;
    };
    QAction* relink = addCommand(
        menu, u"Relin&k a moved folder…"_s, {}, [=] { project->chooseNewPlace(moved()); },
        [=] { return !moved().isEmpty() && !workspace->session().runs().running(); });
    QAction* rescan = addCommand(menu, u"Res&can folders"_s, u"F5"_s,
                                 [workspace] { workspace->project().rescan(); });
    QAction* prepare = addCommand(
        menu, u"Crop, value range and &bands…"_s, u"Ctrl+Shift+C"_s,
        [this, dialog = new PreparationDialog(workspace->session(), m_window)] {
            const GalleryView& gallery = m_parts.gallery->view();
            dialog->edit(gallery.images().items().value(gallery.currentIndex().row()).path());
        },
        [=] { return !workspace->session().runs().running(); });
    sources->addActions({add, remove, relink, rescan, prepare});
    sources->setContextMenuPolicy(Qt::ActionsContextMenu);

    menu->addSeparator();
    addCommand(menu, u"&Import labels from a list…"_s, u"Ctrl+I"_s,
               [=] { project->chooseLabelList(); });
    addCommand(menu, u"Impor&t class folders…"_s, u"Ctrl+Shift+I"_s,
               [=] { project->chooseClassFolders(); });
    addCommand(
        menu, u"Labels set aside for chan&ged images…"_s, {},
        [=, this] { OrphansDialog(workspace->session(), m_window).exec(); },
        [=] { return !workspace->session().book().orphans().isEmpty(); });
    addCommand(menu, u"&Use features from files…"_s, {}, [=] {
        project->chooseFeatureFiles();
    })->setObjectName("useFeatures");
    addCommand(
        menu, u"Use MegaDetector’s detectio&ns…"_s, {}, [=] { project->chooseDetections(); },
        [=] { return workspace->session().task() == Task::Find; });
    addCommand(
        menu, u"Forget t&he detections"_s, {},
        [this, workspace] {
            m_parts.banner->check(workspace->session().useDetections({}, nullptr));
        },
        [=] { return !workspace->session().settings().detections.isEmpty(); });
    menu->addAction(u"Apply a saved &model…"_s, u"Ctrl+M"_s, project,
                    [=] { project->applyModel(); });
    menu->addAction(u"&Watch a folder…"_s, u"Ctrl+Shift+W"_s, project,
                    &ProjectActions::watchFolder);
    menu->addSeparator();
    m_export = addCommand(menu, u"&Export…"_s, u"Ctrl+E"_s, [=, this] {
        project->chooseExport(m_parts.gallery->view().selectedItems());
    });
    addCommand(menu, u"Export &labels…"_s, u"Ctrl+Shift+E"_s, [=] { project->exportLabels(); });
    addCommand(
        menu, u"&Save project as…"_s, u"Ctrl+Shift+S"_s, [=] { project->saveAs(); },
        [=] { return !workspace->session().runs().running(); });
    menu->addSeparator();
    menu->addAction(u"&Quit"_s, u"Ctrl+Q"_s, m_window, &QWidget::close);
}

void Menus::addHelpMenu()
{
    QMenu* menu = m_window->menuBar()->addMenu(u"&Help"_s);
    menu->addAction(u"&Keys"_s, this, [this] { showKeyList(*m_window); })
        ->setShortcuts({u"?"_s, u"F1"_s});
    menu->addAction(u"Open the &log"_s, this,
                    [this] {
                        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(logFile()))) {
                            m_parts.banner->add(
                                u"No program here opens the log. It is %1."_s.arg(logFile()));
                        }
                    })
        ->setObjectName("openLog");
    menu->addAction(u"&About Kindred"_s, this, [this] {
        QMessageBox::about(
            m_window, u"About Kindred"_s,
            u"Kindred %1 learns from positive and unlabeled images.\n\nIt is free "
            "software under the GNU General Public License, version 3 or later."_s.arg(
                QCoreApplication::applicationVersion()));
    });
}

} // namespace kindred
