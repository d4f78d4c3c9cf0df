#include "ui/shell/menus.h"

#include "platform/locations.h"
#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/gallery/gallerypage.h"
#include "ui/shell/keydialog.h"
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
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

Menus::Menus(QMainWindow& window, const WindowParts& parts, const QList<QAction*>& panels)
    : QObject(&window), m_window(&window), m_parts(parts), m_tools(window.addToolBar(tr("Toolbar")))
{
    m_tools->setObjectName("toolbar");
    m_tools->setMovable(false);
    m_tools->setIconSize({18, 18});
    m_tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addFileMenu();
    QMenu* edit = window.menuBar()->addMenu(tr("&Edit"));
    addEditMenu(edit);
    addRunMenu(edit);
    addViewMenu(panels);
    addHelpMenu();
    applyKeys(window);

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
        menu, tr("Search by &words"), u"/"_s,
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

void Menus::addTool(QToolBar& tools, QAction* action, const QString& icon, const QString& text,
                    Qt::ToolButtonStyle style)
{
    action->setIcon(lineIcon(icon));
    action->setIconVisibleInMenu(false);
    action->setIconText(text);
    action->setObjectName(icon);
    // Its name changes with the task, and a person may change its key.
    const auto showKey = [action] {
        action->setToolTip(u"%1 (%2)%3"_s.arg(
            action->iconText(), action->shortcut().toString(QKeySequence::NativeText),
            action->whatsThis().isEmpty() ? QString() : u'\n' + action->whatsThis()));
    };
    showKey();
    connect(action, &QAction::changed, action, showKey);
    tools.addAction(action);
    qobject_cast<QToolButton*>(tools.widgetForAction(action))->setToolButtonStyle(style);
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
    QMenu* menu = m_window->menuBar()->addMenu(tr("&File"));
    addTool(*m_tools,
            menu->addAction(tr("&Open folder…"), u"Ctrl+O"_s, project,
                            &ProjectActions::chooseFolderToOpen),
            u"open"_s, tr("Open folder"), Qt::ToolButtonIconOnly);
    menu->addAction(tr("Open &project…"), u"Ctrl+Shift+O"_s, project,
                    &ProjectActions::chooseProjectToOpen);
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [recent, project] {
        recent->clear();
        for (const QString& path : recentProjects()) {
            recent->addAction(projectTitle(path).replace(u'&', u"&&"_s), project,
                              [=] { project->open(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addAction(tr("Open the &Find sample"), project, [=] { project->openSample(Task::Find); });
    menu->addAction(tr("Open the &Drift sample"), project,
                    [=] { project->openSample(Task::Drift); });

    menu->addSeparator();
    QAction* add =
        addCommand(menu, tr("&Add folder…"), u"Ctrl+D"_s, [=] { project->chooseFolderToAdd(); });
    addTool(*m_tools, add, u"add"_s, tr("Add folder"), Qt::ToolButtonIconOnly);
    QAction* remove = addCommand(
        menu, tr("Remo&ve folder from the pool"), {},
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
        menu, tr("Relin&k a moved folder…"), {}, [=] { project->chooseNewPlace(moved()); },
        [=] { return !moved().isEmpty() && !workspace->session().runs().running(); });
    QAction* rescan = addCommand(menu, tr("Res&can folders"), u"F5"_s,
                                 [workspace] { workspace->project().rescan(); });
    QAction* prepare = addCommand(
        menu, tr("Crop, value range and &bands…"), u"Ctrl+Shift+C"_s,
        [this, dialog = new PreparationDialog(workspace->session(), m_window)] {
            const GalleryView& gallery = m_parts.gallery->view();
            dialog->edit(gallery.images().items().value(gallery.currentIndex().row()).path());
        },
        [=] { return !workspace->session().runs().running(); });
    sources->addActions({add, remove, relink, rescan, prepare});
    sources->setContextMenuPolicy(Qt::ActionsContextMenu);

    menu->addSeparator();
    addCommand(menu, tr("&Import labels from a list…"), u"Ctrl+I"_s,
               [=] { project->chooseLabelList(); });
    addCommand(menu, tr("Impor&t class folders…"), u"Ctrl+Shift+I"_s,
               [=] { project->chooseClassFolders(); });
    addCommand(
        menu, tr("Labels set aside for chan&ged images…"), {},
        [=, this] { OrphansDialog(workspace->session(), m_window).exec(); },
        [=] { return !workspace->session().book().orphans().isEmpty(); });
    addCommand(menu, tr("&Use features from files…"), {}, [=] {
        project->chooseFeatureFiles();
    })->setObjectName("useFeatures");
    addCommand(
        menu, tr("Use MegaDetector’s detectio&ns…"), {}, [=] { project->chooseDetections(); },
        [=] { return workspace->session().task() == Task::Find; });
    addCommand(
        menu, tr("Forget t&he detections"), {},
        [this, workspace] {
            m_parts.banner->check(workspace->session().useDetections({}, nullptr));
        },
        [=] { return !workspace->session().settings().detections.isEmpty(); });
    menu->addAction(tr("Apply a saved &model…"), u"Ctrl+M"_s, project,
                    [=] { project->applyModel(); });
    menu->addAction(tr("&Watch a folder…"), u"Ctrl+Shift+W"_s, project,
                    &ProjectActions::watchFolder);
    menu->addSeparator();
    const QAction* exports = addCommand(menu, tr("&Export…"), u"Ctrl+E"_s, [=, this] {
        project->chooseExport(m_parts.gallery->view().selectedItems());
    });
    connect(m_parts.gallery, &GalleryPage::exportWanted, exports, &QAction::trigger);
    addCommand(menu, tr("Export &labels…"), u"Ctrl+Shift+E"_s, [=] { project->exportLabels(); });
    addCommand(
        menu, tr("&Save project as…"), u"Ctrl+Shift+S"_s, [=] { project->saveAs(); },
        [=] { return !workspace->session().runs().running(); });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), u"Ctrl+Q"_s, m_window, &QWidget::close);
}

void Menus::addHelpMenu()
{
    QMenu* menu = m_window->menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Keys"), this, [this] { showKeyList(*m_window); })
        ->setShortcuts({u"?"_s, u"F1"_s});
    menu->addAction(tr("&Change keys…"), this, [this] { KeyDialog(*m_window).exec(); })
        ->setObjectName("changeKeys");
    menu->addAction(tr("Open the &log"), this,
                    [this] {
                        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(logFile()))) {
                            m_parts.banner->add(
                                tr("No program here opens the log. It is %1.").arg(logFile()));
                        }
                    })
        ->setObjectName("openLog");
    menu->addAction(tr("&About Kindred"), this, [this] {
        QMessageBox::about(m_window, tr("About Kindred"),
                           tr("Kindred %1 learns from positive and unlabeled images.\n\nIt is free "
                              "software under the GNU General Public License, version 3 or later.")
                               .arg(QCoreApplication::applicationVersion()));
    });
}

} // namespace kindred
