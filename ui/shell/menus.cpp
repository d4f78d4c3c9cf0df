#include "ui/shell/menus.h"

#include "ui/gallery/gallerypage.h"
#include "ui/rounds/roundbar.h"
#include "ui/runs/runpanel.h"
#include "ui/shell/labeler.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/recent.h"
#include "ui/sources/sourcetree.h"
#include "ui/widgets/look.h"

#include <QActionGroup>
#include <QCoreApplication>
#include <QDockWidget>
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
    window.menuBar()->addMenu(u"&Help"_s)->addAction(u"&About Kindred"_s, &window, [&window] {
        QMessageBox::about(
            &window, u"About Kindred"_s,
            u"Kindred %1 learns from positive and unlabeled images.\n\nIt is free "
            "software under the GNU General Public License, version 3 or later."_s.arg(
                QCoreApplication::applicationVersion()));
    });

    Workspace* workspace = parts.workspace;
    connect(workspace, &Workspace::opened, this, &Menus::refresh);
    connect(workspace, &Workspace::truthChanged, this, &Menus::refresh);
    connect(&workspace->jobs(), &JobRunner::tick, this, &Menus::refresh);
    connect(&workspace->pool(), &Pool::changed, this, &Menus::refresh);
    connect(&workspace->runs(), &Runs::runningChanged, this, &Menus::refresh);
    connect(&workspace->runs(), &Runs::shownChanged, this, &Menus::refresh);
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

void Menus::nameByTask(QAction* action, const QString& inFind, const QString& inDrift)
{
    connect(m_parts.workspace, &Workspace::taskChanged, this, [=, this] {
        const QString text = m_parts.workspace->task() == Task::Find ? inFind : inDrift;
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
    const bool open = !m_parts.workspace->projectPath().isEmpty();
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
            m_parts.banner->check(workspace->removeFolder(sources->currentRoot()));
        },
        [=] { return !sources->currentRoot().isEmpty(); });
    QAction* rescan = addCommand(menu, u"Res&can folders"_s, u"F5"_s, [this, workspace] {
        m_parts.gallery->view().thumbnails().clear();
        workspace->rescan();
    });
    sources->addActions({add, remove, rescan});
    sources->setContextMenuPolicy(Qt::ActionsContextMenu);

    menu->addSeparator();
    addCommand(
        menu, u"&Save project as…"_s, u"Ctrl+Shift+S"_s, [=] { project->saveAs(); },
        [=] { return !workspace->runs().running(); });
    menu->addSeparator();
    menu->addAction(u"&Quit"_s, u"Ctrl+Q"_s, m_window, &QWidget::close);
}

void Menus::addEditMenu(QMenu* menu)
{
    Labeler* labeler = m_parts.labeler;
    QAction* undo = labeler->history().createUndoAction(this);
    QAction* redo = labeler->history().createRedoAction(this);
    undo->setShortcut(u"Ctrl+Z"_s);
    redo->setShortcuts({u"Ctrl+Shift+Z"_s, u"Ctrl+Y"_s});
    menu->addActions({undo, redo});
    menu->addSeparator();
    const auto addLabel = [&](const QString& text, const QString& key, Label label) {
        QAction* action = addCommand(
            menu, text, key,
            [=, this] {
                // In the tree, R means the folder.
                const QString folder = m_parts.sources->selectedFolder();
                if (label == Label::Reference && m_parts.sources->hasFocus() && !folder.isEmpty()) {
                    m_parts.banner->check(m_parts.workspace->setReferenceFolder(folder, true));
                } else {
                    labeler->labelSelection(label);
                }
            },
            [this] { return m_parts.gallery->tab() != GalleryPage::Tab::How; });
        // A held key would label a whole row unseen.
        action->setAutoRepeat(false);
        m_parts.gallery->view().addAction(action);
        return action;
    };
    QAction* pick = addLabel(u"&Pick"_s, u"P"_s, Label::Positive);
    QAction* reject = addLabel(u"&Not this"_s, u"X"_s, Label::Negative);
    QAction* reference = addLabel(u"Re&ference"_s, u"R"_s, Label::Reference);
    QAction* veto = addLabel(u"&Veto"_s, u"V"_s, Label::Vetoed);
    addLabel(u"&Clear label"_s, u"U"_s, Label::None);
    addCommand(menu, u"&Examples from files…"_s, {},
               [this, labeler] { labeler->addExamples(m_parts.project->chooseImages()); });
    m_parts.gallery->view().setContextMenuPolicy(Qt::ActionsContextMenu);

    m_tools->addSeparator();
    addTool(reference, u"reference"_s, u"Reference"_s);
    addTool(pick, u"pick"_s, u"Pick"_s);
    addTool(veto, u"veto"_s, u"Veto"_s);
    nameByTask(reference, {}, u"Re&ference"_s);
    nameByTask(pick, u"&Pick"_s, u"&Shifted"_s);
    nameByTask(reject, u"&Not this"_s, u"&Not shifted"_s);
    addTool(undo, u"undo"_s, u"Undo"_s);
    addTool(redo, u"redo"_s, u"Redo"_s);
}

void Menus::addTaskSwitch(QMenu* menu)
{
    Workspace* workspace = m_parts.workspace;
    auto* group = new QActionGroup(this);
    m_tools->addSeparator();
    for (const Task task : {Task::Find, Task::Drift}) {
        const QString name = capitalised(nameOf(task));
        QAction* action = addCommand(
            menu, u'&' + name, task == Task::Find ? u"F7"_s : u"F8"_s,
            [=, this] {
                m_parts.banner->clear();
                m_parts.banner->check(workspace->setTask(task));
            },
            [=] { return !workspace->runs().running(); });
        action->setCheckable(true);
        group->addAction(action);
        addTool(action, nameOf(task), name);
        connect(workspace, &Workspace::taskChanged, action,
                [=] { action->setChecked(workspace->task() == task); });
    }
    menu->addSeparator();
}

void Menus::addRunMenu()
{
    Workspace* workspace = m_parts.workspace;
    ProjectActions* project = m_parts.project;
    QMenu* menu = m_window->menuBar()->addMenu(u"&Run"_s);
    addTaskSwitch(menu);
    m_tools->addSeparator();
    addTool(addCommand(
                menu, u"&Run"_s, u"Ctrl+R"_s, [this] { m_parts.runPanel->run(); },
                [=] { return !workspace->runs().running(); }),
            u"run"_s, u"Run"_s);
    addTool(addCommand(
                menu, u"&Stop"_s, u"Ctrl+."_s, [=] { workspace->jobs().stopAll(); },
                [=] { return workspace->jobs().busy(); }),
            u"stop"_s, u"Stop"_s);
    menu->addSeparator();
    const auto addStep = [&](const QString& text, const QString& key, int by) {
        addCommand(
            menu, text, key,
            [=, this] { m_parts.gallery->showRound(workspace->runs().round() + by); },
            [=] { return workspace->runs().hasRounds(); });
    };
    addStep(u"&Previous round"_s, u"["_s, -1);
    addStep(u"&Next round"_s, u"]"_s, 1);
    const auto addResume = [&](const QString& text, const QString& keys, Onward onward) {
        addCommand(
            menu, text, keys,
            [=, this] {
                m_parts.banner->clear();
                m_parts.banner->check(workspace->resume(onward));
            },
            [=] { return RoundBar::canResume(*workspace); });
    };
    addResume(u"Stop at t&his round"_s, u"Ctrl+Shift+H"_s, Onward::StopThere);
    addResume(u"Run &on from this round"_s, u"Ctrl+Shift+R"_s, Onward::RunOn);
    menu->addSeparator();
    addCommand(menu, u"Measure against a &truth file…"_s, {}, [=] { project->chooseTruthFile(); });
    addCommand(
        menu, u"For&get the truth"_s, {},
        [this, workspace] { m_parts.banner->check(workspace->setTruth({})); },
        [=] {
            return !workspace->truthSource().file.isEmpty() ||
                   !workspace->truthSource().folders.isEmpty();
        });
    menu->addSeparator();
    m_tools->addSeparator();
    addTool(addCommand(
                menu, u"&Export scores…"_s, u"Ctrl+E"_s, [=] { project->exportScores(); },
                [=] { return workspace->runs().shown() != nullptr; }),
            u"export"_s, u"Export"_s);
}

void Menus::addViewMenu(const QList<QDockWidget*>& docks)
{
    using Tab = GalleryPage::Tab;
    GalleryPage* gallery = m_parts.gallery;
    QMenu* menu = m_window->menuBar()->addMenu(u"&View"_s);
    int key = 0;
    for (const Tab tab : {Tab::All, Tab::Positives, Tab::Suggested, Tab::Round, Tab::Strip,
                          Tab::Reference, Tab::How}) {
        QAction* action = addCommand(menu, gallery->tabName(tab), u"Ctrl+%1"_s.arg(++key),
                                     [=] { gallery->showTab(tab); });
        action->setVisible(gallery->hasTab(tab));
        connect(m_parts.workspace, &Workspace::taskChanged, action, [=] {
            action->setVisible(gallery->hasTab(tab));
            action->setText(gallery->tabName(tab));
        });
    }
    menu->addSeparator();
    for (const QDockWidget* dock : docks) {
        menu->addAction(dock->toggleViewAction());
        m_conditions.emplace_back(dock->toggleViewAction(), nullptr);
    }
}

} // namespace kindred
