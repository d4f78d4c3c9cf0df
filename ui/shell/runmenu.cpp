// The part of Menus that chooses the question, and starts and steers runs.

#include "ui/shell/menus.h"

#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/gallery/gallerypage.h"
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
    const auto add = [&](const QString& name, const QString& key,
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
        const QString plain = QString(name).remove(u'&').section(u' ', 0, 0);
        addTool(action, plain.toLower(), plain);
        connect(session, &TaskSession::taskChanged, action,
                [=] { action->setChecked(isCurrent()); });
    };
    add(
        u"&Find"_s, u"F7"_s, [=] { return session->setTask(Task::Find); },
        [=] { return session->task() == Task::Find && !session->sorts(); });
    add(
        u"Sort into &classes"_s, u"F9"_s, [=] { return session->setTaskId(TaskId::Sort); },
        [=] { return session->sorts(); });
    add(
        u"&Drift"_s, u"F8"_s, [=] { return session->setTask(Task::Drift); },
        [=] { return session->task() == Task::Drift; });
}

void Menus::addConcepts(QMenu* menu)
{
    auto* box = new TaskBox(m_parts.workspace->session(), *m_parts.labeler, *m_parts.banner);
    const auto add = [&](const QString& text, const QString& keys, void (TaskBox::*act)()) {
        QAction* action =
            addCommand(menu, text.arg(u"concept"_s), keys, std::bind_front(act, box),
                       [this] { return !m_parts.workspace->session().runs().running(); });
        nameByTask(action, text.arg(u"concept"_s), text.arg(u"reference"_s),
                   text.startsWith("Delete"_L1) ? u"Remove th&is class"_s : text.arg(u"class"_s));
    };
    add(u"Ne&w %1…"_s, u"Ctrl+N"_s, &TaskBox::add);
    add(u"Ren&ame %1…"_s, u"F2"_s, &TaskBox::rename);
    add(u"Delete th&is %1…"_s, {}, &TaskBox::remove);
    add(u"Ne&xt %1"_s, u"F6"_s, &TaskBox::goToNext);
    m_tools->addWidget(box);
}

void Menus::addHistoryCommands(QMenu* menu)
{
    const TaskSession* session = &m_parts.workspace->session();
    const Runs* runs = &session->runs();
    m_parts.runList->addAction(addCommand(
        menu, u"Co&mpare runs"_s, u"Ctrl+K"_s, [this] { m_parts.gallery->showComparison(); },
        [=] { return runs->shown() != nullptr && !session->sorts(); }));
    m_parts.runList->addAction(addCommand(
        menu, u"Ret&urn to this run’s labels and options"_s, u"Ctrl+U"_s,
        [this] { m_parts.labeler->returnToShownRun(); },
        [=] { return runs->shown() != nullptr && runs->shown()->id != 0 && !session->sorts(); }));
    const auto isSaved = [runs] {
        return runs->shown() != nullptr && runs->shown()->id != 0 && !runs->running();
    };
    m_parts.runList->addAction(addCommand(
        menu, u"Name this run…"_s, u"Shift+F2"_s, [this] { m_parts.runList->nameShownRun(); },
        [runs] { return runs->shown() != nullptr; }));
    m_parts.runList->addAction(addCommand(
        menu, u"Delete this run…"_s, u"Ctrl+Del"_s, [this] { m_parts.runList->deleteShownRun(); },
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
    addStep(u"&Previous round"_s, u"["_s, -1);
    addStep(u"&Next round"_s, u"]"_s, 1);
    const auto addResume = [&](const QString& text, const QString& keys, Onward onward) {
        addCommand(
            menu, text, keys,
            [=, this] {
                m_parts.banner->clear();
                m_parts.banner->check(workspace->session().resume(onward));
            },
            [=] { return RoundBar::canResume(workspace->session()); });
    };
    addResume(u"Stop at t&his round"_s, u"Ctrl+Shift+H"_s, Onward::StopThere);
    addResume(u"Run &on from this round"_s, u"Ctrl+Shift+R"_s, Onward::RunOn);
}

void Menus::addRunMenu()
{
    Workspace* workspace = m_parts.workspace;
    ProjectActions* project = m_parts.project;
    QMenu* menu = m_window->menuBar()->addMenu(u"&Run"_s);
    addTaskSwitch(menu);
    addConcepts(menu);
    menu->addSeparator();
    m_tools->addSeparator();
    addTool(addCommand(
                menu, u"&Run"_s, u"Ctrl+R"_s, [this] { m_parts.runPanel->run(); },
                [=] { return !workspace->session().runs().running(); }),
            u"run"_s, u"Run"_s);
    addTool(addCommand(
                menu, u"&Stop"_s, u"Ctrl+."_s, [=] { workspace->project().jobs().stopAll(); },
                [=] { return workspace->project().jobs().progress().has_value(); }),
            u"stop"_s, u"Stop"_s);
    QAction* retrain = addCommand(
        menu, u"Retrain as I &label"_s, u"Ctrl+L"_s,
        [=] { workspace->scheduler().setRetrains(!workspace->scheduler().retrains()); },
        [=] { return workspace->session().task() == Task::Find; });
    retrain->setCheckable(true);
    retrain->setChecked(workspace->scheduler().retrains());
    menu->addSeparator();
    addCommand(
        menu, u"Compar&e methods…"_s, u"Ctrl+Shift+K"_s,
        [this, workspace] {
            auto* dialog = m_window->findChild<MethodsDialog*>();
            dialog = dialog == nullptr ? new MethodsDialog(workspace->session(), m_window) : dialog;
            dialog->show();
            dialog->activateWindow();
        },
        [=] { return !workspace->session().sorts(); });
    auto* encoders = new EncoderDialog(workspace->session(), m_window);
    addCommand(
        menu, u"Fast or &best…"_s, u"Ctrl+B"_s,
        [=, this] {
            workspace->session().settings().words.isEmpty()
                ? encoders->offer()
                : m_parts.banner->add(
                      u"Words need the best encoder. Clear the search box to choose another."_s);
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
        menu, u"Measure against a &truth file…"_s, {}, [=] { project->chooseTruthFile(); },
        [=] { return !workspace->session().sorts(); });
    addCommand(
        menu, u"For&get the truth"_s, {},
        [this, workspace] { m_parts.banner->check(workspace->session().setTruth({})); },
        [=] {
            return !workspace->session().truthSource().file.isEmpty() ||
                   !workspace->session().truthSource().folders.isEmpty();
        });
    m_tools->addSeparator();
    addTool(m_export, u"export"_s, u"Export"_s);
}

} // namespace kindred
