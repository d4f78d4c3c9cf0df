// The part of Menus that chooses the question, and starts and steers runs.

#include "ui/shell/menus.h"

#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/gallery/gallerypage.h"
#include "ui/path/answerbar.h"
#include "ui/path/stagebar.h"
#include "ui/rounds/roundbar.h"
#include "ui/runs/encoderdialog.h"
#include "ui/runs/methodsdialog.h"
#include "ui/runs/runlist.h"
#include "ui/runs/runpanel.h"
#include "ui/shell/labeler.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/taskbox.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QToolBar>

using namespace Qt::StringLiterals;

namespace kindred {

void Menus::addTaskSwitch(QMenu* menu)
{
    Workspace* workspace = m_parts.workspace;
    auto* group = new QActionGroup(this);
    m_tools->addSeparator();
    TaskSession* session = &workspace->session();
    const auto add = [&](const QString& name, const QString& icon, const QString& key,
                         const std::function<Result<>()>& enter,
                         const std::function<bool()>& isCurrent) {
        QAction* action = addCommand(
            menu, name, key,
            [=, this] {
                m_parts.banner->clear();
                m_parts.banner->check(enter());
            },
            [=] { return !session->runs().running(); });
        action->setCheckable(true);
        group->addAction(action);
        addTool(*m_tools, action, icon, QString(name).remove(u'&').section(u' ', 0, 0));
        connect(session, &TaskSession::taskChanged, action,
                [=] { action->setChecked(isCurrent()); });
    };
    add(
        tr("&Find"), u"find"_s, u"F7"_s, [=] { return session->setTask(Task::Find); },
        [=] { return session->task() == Task::Find && !session->sorts(); });
    add(
        tr("Sort into &classes"), u"sort"_s, u"F9"_s,
        [=] { return session->setTaskId(TaskId::Sort); }, [=] { return session->sorts(); });
    add(
        tr("&Drift"), u"drift"_s, u"F8"_s, [=] { return session->setTask(Task::Drift); },
        [=] { return session->task() == Task::Drift; });
}

void Menus::addConcepts(QMenu* menu)
{
    auto* box = new TaskBox(m_parts.workspace->session(), *m_parts.labeler, *m_parts.banner);
    const auto add = [&](const QString& text, const QString& keys, void (TaskBox::*act)(),
                         const QString& inSort = {}) {
        QAction* action =
            addCommand(menu, text.arg(tr("concept")), keys, std::bind_front(act, box),
                       [this] { return !m_parts.workspace->session().runs().running(); });
        nameByTask(action, text.arg(tr("concept")), text.arg(tr("reference")),
                   inSort.isEmpty() ? text.arg(tr("class")) : inSort);
    };
    add(tr("Ne&w %1…"), u"Ctrl+N"_s, &TaskBox::add);
    add(tr("Ren&ame %1…"), u"F2"_s, &TaskBox::rename);
    add(tr("Delete th&is %1…"), {}, &TaskBox::remove, tr("Remove th&is class"));
    add(tr("Ne&xt %1"), u"F6"_s, &TaskBox::goToNext);
    m_tools->addWidget(box);
}

void Menus::addHistoryCommands(QMenu* menu)
{
    const TaskSession* session = &m_parts.workspace->session();
    const Runs* runs = &session->runs();
    m_parts.runList->addAction(addCommand(
        menu, tr("Co&mpare runs"), u"Ctrl+K"_s, [this] { m_parts.gallery->showComparison(); },
        [=] { return runs->shown() != nullptr && !session->sorts(); }));
    m_parts.runList->addAction(addCommand(
        menu, tr("Ret&urn to this run’s labels and options"), u"Ctrl+U"_s,
        [this] { m_parts.labeler->returnToShownRun(); },
        [=] { return runs->shown() != nullptr && runs->shown()->id != 0 && !session->sorts(); }));
    const auto isSaved = [runs] {
        return runs->shown() != nullptr && runs->shown()->id != 0 && !runs->running();
    };
    m_parts.runList->addAction(addCommand(
        menu, tr("Name this run…"), u"Shift+F2"_s, [this] { m_parts.runList->nameShownRun(); },
        [runs] { return runs->shown() != nullptr; }));
    m_parts.runList->addAction(addCommand(
        menu, tr("Delete this run…"), u"Ctrl+Del"_s, [this] { m_parts.runList->deleteShownRun(); },
        isSaved));
    m_parts.runList->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void Menus::addRoundCommands(QMenu* menu)
{
    Workspace* workspace = m_parts.workspace;
    const auto addStep = [&](const QString& text, const QString& key, int by) {
        addCommand(
            menu, text, key,
            [=, this] { m_parts.gallery->showRound(workspace->session().runs().round() + by); },
            [=] { return workspace->session().runs().hasRounds(); });
    };
    addStep(tr("&Previous round"), u"["_s, -1);
    addStep(tr("&Next round"), u"]"_s, 1);
    const auto addResume = [&](const QString& text, const QString& keys, Onward onward) {
        addCommand(
            menu, text, keys,
            [=, this] {
                m_parts.banner->clear();
                m_parts.banner->check(workspace->session().resume(onward));
            },
            [=] { return RoundBar::canResume(workspace->session()); });
    };
    addResume(tr("Stop at t&his round"), u"Ctrl+Shift+H"_s, Onward::StopThere);
    addResume(tr("Run &on from this round"), u"Ctrl+Shift+R"_s, Onward::RunOn);
}

void Menus::compareMethods() const
{
    auto* dialog = m_window->findChild<MethodsDialog*>();
    dialog = dialog == nullptr ? new MethodsDialog(m_parts.workspace->session(), m_window) : dialog;
    dialog->show();
    dialog->activateWindow();
}

void Menus::addRunMenu(QMenu* edit)
{
    Workspace* workspace = m_parts.workspace;
    ProjectActions* project = m_parts.project;
    QMenu* menu = m_window->menuBar()->addMenu(tr("&Run"));
    addTaskSwitch(menu);
    addConcepts(menu);
    addWordBox(edit);
    m_tools->addWidget(m_parts.gallery->stages());
    menu->addSeparator();
    GalleryPage* gallery = m_parts.gallery;
    addCommand(menu, tr("Take the next step"), u"Ctrl+Return"_s, [=] {
        gallery->answer().takeNextStep();
    })->setAutoRepeat(false);
    addCommand(menu, tr("Chec&k the result"), u"C"_s, [=] { gallery->showStage(Stage::Check); });
    addTool(*m_tools,
            addCommand(
                menu, tr("&Run"), u"Ctrl+R"_s, [this] { m_parts.runPanel->run(); },
                [=] { return !workspace->session().runs().running(); }),
            u"run"_s, tr("Run"));
    addTool(*m_tools,
            addCommand(
                menu, tr("&Stop"), u"Ctrl+."_s, [=] { workspace->project().jobs().stopAll(); },
                [=] { return workspace->project().jobs().progress().has_value(); }),
            u"stop"_s, tr("Stop"));
    QAction* retrain = addCommand(
        menu, tr("Retrain as I &label"), u"Ctrl+L"_s,
        [=] { workspace->scheduler().setRetrains(!workspace->scheduler().retrains()); },
        [=] { return workspace->session().task() == Task::Find; });
    retrain->setCheckable(true);
    retrain->setChecked(workspace->scheduler().retrains());
    menu->addSeparator();
    addCommand(
        menu, tr("Compar&e methods…"), u"Ctrl+Shift+K"_s, [this] { compareMethods(); },
        [=] { return !workspace->session().sorts(); });
    auto* encoders = new EncoderDialog(workspace->session(), m_window);
    addCommand(
        menu, tr("Fast or &best…"), u"Ctrl+B"_s,
        [=, this] {
            workspace->session().settings().words.isEmpty()
                ? encoders->offer()
                : m_parts.banner->add(
                      tr("Words need the best encoder. Clear the search box to choose another."));
        },
        [=] {
            const TaskSession& session = workspace->session();
            return session.task() == Task::Find && !session.runs().running();
        });
    addHistoryCommands(menu);
    menu->addSeparator();
    addRoundCommands(menu);
    menu->addSeparator();
    addCommand(
        menu, tr("Measure agains&t known answers…"), {}, [=] { project->chooseTruthFile(); },
        [=] { return !workspace->session().sorts(); });
    addCommand(
        menu, tr("For&get the known answers"), {},
        [this, workspace] { m_parts.banner->check(workspace->session().setTruth({})); },
        [=] {
            return !workspace->session().truthSource().file.isEmpty() ||
                   !workspace->session().truthSource().folders.isEmpty();
        });
}

} // namespace kindred
