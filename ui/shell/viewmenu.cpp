// The part of Menus that chooses what is on show.

#include "ui/shell/menus.h"

#include "results/wording.h"
#include "session/workspace.h"
#include "ui/gallery/filterbar.h"
#include "ui/gallery/gallerypage.h"
#include "ui/gallery/largeview.h"
#include "ui/widgets/theme.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QMenuBar>
#include <QToolBar>

using namespace Qt::StringLiterals;

namespace kindred {

void Menus::addTabs(QMenu* menu)
{
    GalleryPage* gallery = m_parts.gallery;
    for (int index = 0; !isList(static_cast<View>(index)); ++index) {
        const auto tab = static_cast<View>(index);
        QAction* action = addCommand(
            menu, factsOf(tab).inFind, factsOf(tab).keys, [=] { gallery->showTab(tab); },
            [=] { return gallery->hasTab(tab); });
        const ViewFacts& facts = factsOf(tab);
        const bool onlyInSort = tab == View::Ask;
        nameByTask(action, onlyInSort ? QString() : facts.inFind, facts.inDrift,
                   tab == View::Prior ? QString() : facts.inFind);
    }
    addCommand(
        menu, tr("Latest list"), factsOf(View::Similar).keys,
        [=] { gallery->showTab(gallery->model().list().view); },
        [=] { return isList(gallery->model().list().view); });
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
                m_parts.banner->add(run == nullptr ? tr("Heat maps appear once there is a result.")
                                                   : whyNoHeatMaps(*run));
            }
        });
    };
    addSwitch(tr("H&eat maps"), u"H"_s, [=](bool on) { session->heatMaps().setOn(on); });
    addSwitch(tr("&Zoom thumbnails to the hottest place"), u"Z"_s,
              [this](bool on) { m_parts.gallery->view().setCloseUp(on); });
}

void Menus::addViewMenu(const QList<QAction*>& panels)
{
    GalleryPage* gallery = m_parts.gallery;
    QMenu* menu = m_window->menuBar()->addMenu(tr("&View"));
    addTabs(menu);
    menu->addSeparator();
    QAction* large =
        addCommand(menu, tr("Lar&ge view"), u"Space"_s, [this] { m_parts.largeView->open(); });
    // Elsewhere Space presses a button.
    large->setShortcutContext(Qt::WidgetShortcut);
    large->setAutoRepeat(false);
    QAction* alike = addCommand(menu, tr("More &like this"), u"L"_s, [=, this] {
        m_parts.banner->check(
            m_parts.workspace->project().explorer().findAlike(gallery->view().selectedItems()));
    });
    QAction* stack =
        addCommand(menu, tr("Open or close the &stack"), u"O"_s, [=] { gallery->toggleStack(); });
    QAction* compare = addCommand(menu, tr("&Compare side by side"), u"D"_s,
                                  [this] { m_parts.largeView->toggleComparison(); });
    gallery->view().addActions({large, compare, alike, stack});
    addCommand(
        menu, tr("&Filter"), u"Ctrl+F"_s, [=] { gallery->filters().open(); },
        [=] { return !isBlind(gallery->tab()); });
    addCommand(menu, tr("Rand&om order"), u"S"_s, [=] {
        gallery->showTab(View::All);
        gallery->filters().toggleRandom();
    });
    addWhereCommands(menu);
    QAction* map = addCommand(menu, tr("&Map"), u"M"_s, [] {});
    map->setCheckable(true);
    connect(map, &QAction::toggled, gallery, &GalleryPage::setMapShown);
    addTool(gallery->viewTools(), alike, u"alike"_s, tr("More like this"), Qt::ToolButtonIconOnly);
    addTool(gallery->viewTools(), compare, u"compare"_s, tr("Compare side by side"),
            Qt::ToolButtonIconOnly);
    addTool(gallery->viewTools(), map, u"map"_s, tr("Map"), Qt::ToolButtonIconOnly);
    menu->addSeparator();
    addLookCommands(menu);
    menu->addSeparator();
    menu->addActions(panels);
    for (QAction* toggle : panels) {
        m_conditions.emplace_back(toggle, nullptr);
    }
}

void Menus::addLookCommands(QMenu* menu)
{
    GalleryView* view = &m_parts.gallery->view();
    QAction* brighten = addCommand(menu, tr("&Brighten dark pictures"), u"B"_s, [] {});
    brighten->setCheckable(true);
    connect(brighten, &QAction::toggled, &m_parts.workspace->project().thumbnails(),
            &ThumbnailSupply::setBrightens);
    addTool(m_parts.gallery->viewTools(), brighten, u"brighten"_s, tr("Brighten dark pictures"),
            Qt::ToolButtonIconOnly);
    brighten->setWhatsThis(
        tr("This is for viewing alone. The model sees the pictures as they are."));
    addCommand(menu, tr("Larger pictures"), {}, [=] {
        view->enlarge(1);
    })->setShortcuts({u"Ctrl++"_s, u"Ctrl+="_s});
    addCommand(menu, tr("Smaller pictures"), u"Ctrl+-"_s, [=] { view->enlarge(-1); });
    QMenu* appearances = menu->addMenu(tr("&Appearance"));
    auto* group = new QActionGroup(this);
    for (const QString& name : {tr("As the &system"), tr("&Light"), tr("&Dark")}) {
        const auto appearance = static_cast<Appearance>(group->actions().size());
        QAction* action = appearances->addAction(
            name, this, [this, appearance] { chooseAppearance(appearance, *m_window); });
        action->setCheckable(true);
        action->setChecked(appearance == chosenAppearance());
        group->addAction(action);
    }
}

} // namespace kindred
