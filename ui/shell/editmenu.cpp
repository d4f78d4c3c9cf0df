// The part of Menus that labels images.

#include "ui/shell/menus.h"

#include "session/workspace.h"
#include "ui/classes/classsearch.h"
#include "ui/gallery/gallerypage.h"
#include "ui/gallery/largeview.h"
#include "ui/shell/labeler.h"
#include "ui/shell/projectactions.h"
#include "ui/sources/sourcetree.h"

#include <QMenu>
#include <QToolBar>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

void Menus::addEditMenu(QMenu* menu)
{
    Labeler* labeler = m_parts.labeler;
    GalleryPage* gallery = m_parts.gallery;
    QAction* undo = labeler->history().createUndoAction(this);
    QAction* redo = labeler->history().createRedoAction(this);
    undo->setShortcut(u"Ctrl+Z"_s);
    redo->setShortcuts({u"Ctrl+Shift+Z"_s, u"Ctrl+Y"_s});
    menu->addActions({undo, redo});
    menu->addSeparator();
    const auto add = [&](const QString& text, const QString& key,
                         const std::function<void()>& act) {
        QAction* action =
            addCommand(menu, text, key, act, [=] { return gallery->tab() != View::How; });
        // A held key would label a whole row unseen.
        action->setAutoRepeat(false);
        gallery->view().addAction(action);
        return action;
    };
    const auto labelAs = [=](Label label) {
        return [=] { labeler->labelSelection(label, gallery->tab() != View::Strip); };
    };
    QAction* pick = add(u"&Pick"_s, u"P"_s, labelAs(Label::Positive));
    QAction* reject = add(u"&Not this"_s, u"X"_s, labelAs(Label::Negative));
    QAction* rest = add(u"No&t this: all unlabeled up to here"_s, u"Shift+X"_s, [=] {
        if (gallery->view().isVisible()) {
            labeler->rejectUpToCursor();
        }
    });
    QAction* reference = add(u"Re&ference"_s, u"R"_s, [=, this] {
        // In the tree, R means the folder.
        const QString folder = m_parts.sources->selectedFolder();
        if (m_parts.sources->hasFocus() && !folder.isEmpty()) {
            m_parts.banner->check(
                m_parts.workspace->session().book().setReferenceFolder(folder, true));
        } else {
            labelAs(Label::Reference)();
        }
    });
    QAction* veto = add(u"&Veto"_s, u"V"_s, labelAs(Label::Vetoed));
    add(u"&Clear label"_s, u"U"_s, labelAs(Label::None));
    addClassCommands(menu);
    addCommand(menu, u"&Examples from files…"_s, {}, [this] { m_parts.project->chooseExamples(); });
    gallery->view().setContextMenuPolicy(Qt::ActionsContextMenu);

    m_tools->addSeparator();
    addTool(reference, u"reference"_s, u"Reference"_s);
    addTool(pick, u"pick"_s, u"Pick"_s);
    addTool(reject, u"close"_s, u"Not this"_s);
    addTool(veto, u"veto"_s, u"Veto"_s);
    nameByTask(reference, {}, u"Re&ference"_s);
    nameByTask(veto, veto->text(), veto->text(), QString());
    nameByTask(pick, u"&Pick"_s, u"&Shifted"_s, u"&Agree"_s);
    nameByTask(reject, u"&Not this"_s, u"&Not shifted"_s);
    nameByTask(rest, rest->text(), {});
    addTool(undo, u"undo"_s, u"Undo"_s);
    addTool(redo, u"redo"_s, u"Redo"_s);
    for (QAction* action : {undo, redo}) {
        qobject_cast<QToolButton*>(m_tools->widgetForAction(action))
            ->setToolButtonStyle(Qt::ToolButtonIconOnly);
    }
}

void Menus::addClassCommands(QMenu* menu)
{
    constexpr int kClassKeys = 9;
    TaskSession* session = &m_parts.workspace->session();
    const auto add = [&](QMenu* to, const QString& text, const QString& key,
                         const std::function<void()>& act) {
        QAction* action = addCommand(to, text, key, act, [=] { return session->sorts(); });
        action->setAutoRepeat(false);
        nameByTask(action, {}, {}, text);
        return action;
    };
    const auto search = [=, this] {
        // The dialog takes the keyboard from the large view, which then closes.
        const bool large = m_parts.largeView->isVisible();
        const QString name =
            ClassSearch::ask(*session, m_parts.gallery->view().selectedItems().size(), m_window);
        if (!name.isEmpty()) {
            m_parts.labeler->addClasses({name}, [&] {
                m_parts.labeler->giveClass(session->book().classes().indexOf(name));
            });
        }
        if (large) {
            m_parts.largeView->open();
        }
    };
    QAction* find = add(menu, u"C&lass…"_s, u"K"_s, search);
    QAction* none =
        add(menu, u"N&one of these"_s, u"N"_s, [this] { m_parts.labeler->giveNoClass(); });
    QMenu* numbered = menu->addMenu(u"Class &by number"_s);
    nameByTask(numbered->menuAction(), {}, {}, numbered->title());
    for (int k = 0; k < kClassKeys; ++k) {
        add(numbered, u"Class %1"_s.arg(k + 1), QString::number(k + 1), [=, this] {
            k < session->book().classes().classes.size() ? m_parts.labeler->giveClass(k) : search();
        });
    }
    m_parts.gallery->view().addActions({find, none});
}

} // namespace kindred
