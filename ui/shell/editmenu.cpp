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
    QAction* pick = add(tr("&Pick"), u"P"_s, labelAs(Label::Positive));
    QAction* reject = add(tr("&Not this"), u"X"_s, labelAs(Label::Negative));
    QAction* rest = add(tr("No&t this: all unlabeled up to here"), u"Shift+X"_s, [=] {
        if (gallery->view().isVisible()) {
            labeler->rejectUpToCursor();
        }
    });
    QAction* reference = add(tr("Re&ference"), u"R"_s, [=, this] {
        // In the tree, R means the folder.
        const QString folder = m_parts.sources->selectedFolder();
        if (m_parts.sources->hasFocus() && !folder.isEmpty()) {
            m_parts.banner->check(
                m_parts.workspace->session().book().setReferenceFolder(folder, true));
        } else {
            labelAs(Label::Reference)();
        }
    });
    QAction* veto = add(tr("Lea&ve out"), u"V"_s, labelAs(Label::Vetoed));
    add(tr("&Clear label"), u"U"_s, labelAs(Label::None));
    addClassCommands(menu);
    addCommand(menu, tr("&Examples from files…"), {},
               [this] { m_parts.project->chooseExamples(); });
    gallery->view().setContextMenuPolicy(Qt::ActionsContextMenu);

    QToolBar& tools = gallery->labelTools();
    addTool(tools, reference, u"reference"_s, tr("Reference"));
    addTool(tools, pick, u"pick"_s, tr("Pick"));
    addTool(tools, reject, u"close"_s, tr("Not this"));
    addTool(tools, veto, u"veto"_s, tr("Leave out"), Qt::ToolButtonIconOnly);
    veto->setWhatsThis(tr("The model does not learn from the image: a veto on its pseudo-label."));
    nameByTask(reference, {}, tr("Re&ference"));
    nameByTask(veto, veto->text(), veto->text(), QString());
    nameByTask(pick, tr("&Pick"), tr("&Shifted"), tr("&Agree"));
    nameByTask(reject, tr("&Not this"), tr("&Not shifted"));
    nameByTask(rest, rest->text(), {});
    addTool(tools, undo, u"undo"_s, tr("Undo"), Qt::ToolButtonIconOnly);
    addTool(tools, redo, u"redo"_s, tr("Redo"), Qt::ToolButtonIconOnly);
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
    QAction* find = add(menu, tr("C&lass…"), u"K"_s, search);
    QAction* none =
        add(menu, tr("N&one of these"), u"N"_s, [this] { m_parts.labeler->giveNoClass(); });
    QMenu* numbered = menu->addMenu(tr("Class &by number"));
    nameByTask(numbered->menuAction(), {}, {}, numbered->title());
    for (int k = 0; k < kClassKeys; ++k) {
        add(numbered, tr("Class %1").arg(k + 1), QString::number(k + 1), [=, this] {
            k < session->book().classes().classes.size() ? m_parts.labeler->giveClass(k) : search();
        });
    }
    m_parts.gallery->view().addActions({find, none});
}

} // namespace kindred
