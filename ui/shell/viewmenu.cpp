// The part of Menus that chooses what is on show.

#include "ui/shell/menus.h"

#include "results/wording.h"
#include "session/workspace.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/gallerypage.h"
#include "ui/gallery/largeview.h"

#include <QDockWidget>
#include <QMenuBar>
#include <QToolBar>

using namespace Qt::StringLiterals;

namespace kindred {

void Menus::addTabs(QMenu* menu)
{
    GalleryPage* gallery = m_parts.gallery;
    for (int index = 0; index < kViewCount; ++index) {
        const auto tab = static_cast<View>(index);
        QAction* action = addCommand(
            menu, factsOf(tab).inFind, factsOf(tab).keys, [=] { gallery->showTab(tab); },
            [=] { return gallery->hasTab(tab); });
        const ViewFacts& facts = factsOf(tab);
        const bool onlyInSort = tab == View::Ask || tab == View::Chosen;
        nameByTask(action, onlyInSort ? QString() : facts.inFind, facts.inDrift,
                   tab == View::Prior ? QString() : facts.inFind);
    }
}

void Menus::addWhereCommands(QMenu* menu)
{
    TaskSession* session = &m_parts.workspace->session();
    const auto addSwitch = [=, this](const QString& text, const QString& key,
                                     const std::function<void(bool)>& turn) {
        QAction* action = addCommand(menu, text, key, [] {});
        action->setCheckable(true);
        action->setAutoRepeat(false);
        connect(action, &QAction::toggled, this, [=, this](bool on) {
            turn(on);
            if (const Run* run = session->runs().shown();
                on && (run == nullptr || run->detail != DetailOutcome::Patches)) {
                m_parts.banner->add(run == nullptr ? u"Heat maps appear once there is a result."_s
                                                   : whyNoHeatMaps(*run));
            }
        });
    };
    addSwitch(u"H&eat maps"_s, u"H"_s, [=](bool on) { session->heatMaps().setOn(on); });
    addSwitch(u"&Zoom thumbnails to the hottest place"_s, u"Z"_s,
              [this](bool on) { m_parts.gallery->view().setCloseUp(on); });
}

void Menus::addViewMenu(const QList<QDockWidget*>& docks)
{
    GalleryPage* gallery = m_parts.gallery;
    QMenu* menu = m_window->menuBar()->addMenu(u"&View"_s);
    addTabs(menu);
    menu->addSeparator();
    QAction* large =
        addCommand(menu, u"Lar&ge view"_s, u"Space"_s, [this] { m_parts.largeView->open(); });
    // Elsewhere Space presses a button.
    large->setShortcutContext(Qt::WidgetShortcut);
    large->setAutoRepeat(false);
    QAction* alike = addCommand(menu, u"More &like this"_s, u"L"_s, [=, this] {
        m_parts.banner->check(
            m_parts.workspace->project().explorer().findAlike(gallery->view().selectedItems()));
    });
    QAction* stack =
        addCommand(menu, u"Open or close the &stack"_s, u"O"_s, [=] { gallery->toggleStack(); });
    gallery->view().addActions({large, alike, stack});
    addCommand(
        menu, u"&Filter"_s, u"Ctrl+F"_s, [=] { gallery->filters().setFocus(); },
        [=] { return !isBlind(gallery->tab()); });
    addCommand(menu, u"Rand&om order"_s, u"S"_s, [=] {
        gallery->showTab(View::All);
        gallery->filters().toggleRandom();
    });
    addWhereCommands(menu);
    QAction* map = addCommand(menu, u"&Map"_s, u"M"_s, [] {});
    map->setCheckable(true);
    connect(map, &QAction::toggled, gallery, &GalleryPage::setMapShown);
    m_tools->addSeparator();
    addTool(alike, u"alike"_s, u"Like this"_s);
    addTool(map, u"map"_s, u"Map"_s);
    menu->addSeparator();
    for (const QDockWidget* dock : docks) {
        menu->addAction(dock->toggleViewAction());
        m_conditions.emplace_back(dock->toggleViewAction(), nullptr);
    }
}

} // namespace kindred
