// The part of Menus that chooses the question, and starts and steers runs.

#include "ui/shell/menus.h"

#include "ui/charts/look.h"
#include "ui/rounds/roundbar.h"
#include "ui/runs/methodsdialog.h"
#include "ui/shell/conceptbox.h"
#include "ui/shell/projectactions.h"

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
    for (const Task task : {Task::Find, Task::Drift}) {
        const QString name = capitalized(nameOf(task));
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
}

void Menus::addConcepts(QMenu* menu)
{
    auto* box = new ConceptBox(*m_parts.workspace, *m_parts.banner);
    const auto possible = [workspace = m_parts.workspace] {
        return workspace->task() == Task::Find && !workspace->runs().running();
    };
    addCommand(menu, u"New &concept…"_s, u"Ctrl+N"_s, [box] { box->add(); }, possible);
    addCommand(menu, u"Ren&ame concept…"_s, u"F2"_s, [box] { box->rename(); }, possible);
    addCommand(menu, u"Ne&xt concept"_s, u"F6"_s, [box] { box->goToNext(); }, possible);
    QAction* tool = m_tools->addWidget(box);
    connect(m_parts.workspace, &Workspace::taskChanged, tool,
            [this, tool] { tool->setVisible(m_parts.workspace->task() == Task::Find); });
}

void Menus::addHistoryCommands(QMenu* menu)
{
    const Runs* runs = &m_parts.workspace->runs();
    m_parts.runList->addAction(addCommand(
        menu, u"Co&mpare runs"_s, u"Ctrl+K"_s,
        [this] { m_parts.banner->check(m_parts.gallery->showComparison()); },
        [runs] { return runs->shown() != nullptr; }));
    m_parts.runList->addAction(addCommand(
        menu, u"Ret&urn to this run’s labels and options"_s, u"Ctrl+U"_s,
        [this] { m_parts.labeler->returnToShownRun(); },
        [runs] { return runs->shown() != nullptr && runs->shown()->id != 0; }));
    m_parts.runList->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void Menus::addRoundCommands(QMenu* menu)
{
    Workspace* workspace = m_parts.workspace;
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
                [=] { return !workspace->runs().running(); }),
            u"run"_s, u"Run"_s);
    addTool(addCommand(
                menu, u"&Stop"_s, u"Ctrl+."_s, [=] { workspace->jobs().stopAll(); },
                [=] { return workspace->jobs().progress().has_value(); }),
            u"stop"_s, u"Stop"_s);
    QAction* retrain = addCommand(
        menu, u"Retrain as I &label"_s, u"Ctrl+L"_s,
        [=] { workspace->retrainer().setEnabled(!workspace->retrainer().enabled()); },
        [=] { return workspace->task() == Task::Find; });
    retrain->setCheckable(true);
    retrain->setChecked(workspace->retrainer().enabled());
    menu->addSeparator();
    addCommand(menu, u"Compar&e methods…"_s, u"Ctrl+Shift+K"_s, [this, workspace] {
        auto* dialog = m_window->findChild<MethodsDialog*>();
        dialog = dialog == nullptr ? new MethodsDialog(*workspace, m_window) : dialog;
        dialog->show();
        dialog->activateWindow();
    });
    addHistoryCommands(menu);
    menu->addSeparator();
    addRoundCommands(menu);
    menu->addSeparator();
    addCommand(menu, u"Measure against a &truth file…"_s, {}, [=] { project->chooseTruthFile(); });
    addCommand(
        menu, u"For&get the truth"_s, {},
        [this, workspace] { m_parts.banner->check(workspace->setTruth({})); },
        [=] {
            return !workspace->truthSource().file.isEmpty() ||
                   !workspace->truthSource().folders.isEmpty();
        });
    m_tools->addSeparator();
    addTool(m_export, u"export"_s, u"Export"_s);
}

} // namespace kindred
