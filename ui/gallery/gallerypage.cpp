#include "ui/gallery/gallerypage.h"

#include "base/words.h"
#include "ui/drift/howpage.h"
#include "ui/gallery/thresholdbar.h"
#include "ui/rounds/roundbar.h"
#include "ui/rounds/roundstrip.h"
#include "ui/widgets/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using View = GalleryModel::View;

/// For Drift and for Find. A tab with no name is not shown.
constexpr std::array<std::array<const char*, 7>, 2> kTabNames{
    {{"All", "Reference", "Marked", "Shifted", "Round", "All rounds", "How"},
     {"All", "", "Positives", "Suggested", "Round", "All rounds", ""}}};

} // namespace

GalleryPage::GalleryPage(Workspace& workspace, Banner& banner)
    : m_workspace(&workspace), m_model(new GalleryModel(workspace, this)),
      m_view(new GalleryView(*m_model, workspace.jobs().smallPool())), m_tabs(new QTabBar),
      m_headline(plainLabel()), m_hint(new QLabel), m_pages(new QStackedWidget),
      m_thresholdBar(new ThresholdBar(workspace, banner)),
      m_roundBar(new RoundBar(workspace, *m_model, banner))
{
    auto* strip = new RoundStrip(workspace, *m_model, *m_view);
    auto* how = new HowPage(workspace);
    for (QWidget* page : std::initializer_list<QWidget*>{m_view, strip, how}) {
        m_pages->addWidget(page);
    }
    buildTabs();
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 2, 8, 0);
    top->addWidget(m_tabs);
    top->addWidget(m_hint, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_headline);
    layout->addLayout(top);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_thresholdBar);
    layout->addWidget(m_roundBar);

    connect(m_model, &GalleryModel::modelAboutToBeReset, this,
            [this] { m_row = m_view->currentIndex().row(); });
    connect(m_model, &GalleryModel::modelReset, this, [this] { m_view->goTo(m_row); });
    connect(strip, &RoundStrip::activated, this, [this] { showTab(Tab::Round); });
    connect(how, &HowPage::groupChosen, this, [this](qsizetype group) {
        showTab(Tab::Suggested);
        restart([&] { m_model->setGroup(group); });
    });
    const Runs* runs = &workspace.runs();
    connect(runs, &Runs::finished, this, [this] {
        // Whoever is correcting the rounds wants to see what became of them.
        const bool steering = tab() == Tab::Round || tab() == Tab::Strip;
        showTab(steering ? tab() : Tab::Suggested);
    });
    connect(runs, &Runs::roundChanged, this, [this] {
        if (tab() == Tab::Round) {
            restart([] {});
        }
    });
    connect(&workspace, &Workspace::opened, &m_view->thumbnails(), &Thumbnails::clear);
    connect(&workspace, &Workspace::taskChanged, this, &GalleryPage::showResult);
    connect(&workspace, &Workspace::labelsChanged, this, &GalleryPage::refreshTexts);
    connect(&workspace.pool(), &Pool::changed, this, &GalleryPage::refreshTexts);
    connect(runs, &Runs::shownChanged, this, &GalleryPage::refreshTexts);
    connect(runs, &Runs::thresholdChanged, this, [this] {
        if (m_workspace->task() == Task::Drift) {
            refreshTexts();
        }
    });
}

void GalleryPage::buildTabs()
{
    m_tabs->setObjectName("views");
    m_tabs->setAccessibleName(u"Views"_s);
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    for (const char* name : kTabNames.front()) {
        m_tabs->addTab(QString::fromUtf8(name));
    }
    m_headline->setObjectName("verdict");
    m_headline->setContentsMargins(8, 6, 8, 4);
    m_headline->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_hint->setForegroundRole(QPalette::PlaceholderText);
    m_hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(m_tabs, &QTabBar::currentChanged, this, &GalleryPage::enterTab);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this](int index) {
        if (index >= 0) {
            showTab(static_cast<Tab>(index));
        }
    });
}

GalleryPage::Tab GalleryPage::tab() const
{
    return static_cast<Tab>(m_tabs->currentIndex());
}

QString GalleryPage::tabName(Tab tab) const
{
    return QString::fromUtf8(
        kTabNames.at(std::to_underlying(m_workspace->task())).at(std::to_underlying(tab)));
}

bool GalleryPage::hasTab(Tab tab) const
{
    return !tabName(tab).isEmpty();
}

void GalleryPage::showResult()
{
    {
        const QSignalBlocker quiet(m_tabs);
        for (int index = 0; index < m_tabs->count(); ++index) {
            m_tabs->setTabVisible(index, hasTab(static_cast<Tab>(index)));
        }
    }
    showTab(m_workspace->runs().shown() == nullptr ? Tab::All : Tab::Suggested);
}

void GalleryPage::showTab(Tab tab)
{
    const QSignalBlocker quiet(m_tabs);
    m_tabs->setCurrentIndex(std::to_underlying(tab));
    enterTab();
    m_pages->currentWidget()->setFocus();
}

void GalleryPage::enterTab()
{
    // Behind the strip and the groups, the gallery holds the image that keys and the inspector
    // mean.
    const Tab gallery = tab() == Tab::How ? Tab::Suggested : std::min(tab(), Tab::Round);
    const auto view = static_cast<View>(gallery);
    m_view->setPaired(view == View::Suggested && m_workspace->task() == Task::Drift);
    if (view == View::Round && m_model->view() == view) {
        refreshTexts();
    } else {
        restart([&] { m_model->setView(view); });
    }
    m_pages->setCurrentIndex(std::max(0, m_tabs->currentIndex() - std::to_underlying(Tab::Round)));
    Q_EMIT tabEntered();
}

void GalleryPage::showRound(qsizetype round)
{
    m_workspace->runs().setRound(round);
    showTab(tab() == Tab::Strip ? Tab::Strip : Tab::Round);
}

void GalleryPage::showFolder(const QString& folder)
{
    m_filtered = !folder.isEmpty();
    restart([&] { m_model->setFolder(folder); });
}

void GalleryPage::restart(const std::function<void()>& change)
{
    change();
    m_view->goTo(0);
    m_view->scrollToTop();
    refreshTexts();
}

void GalleryPage::refreshTexts()
{
    for (int index = 0; index < m_tabs->count(); ++index) {
        const auto counted = static_cast<Tab>(index);
        const QString count =
            counted < Tab::Round
                ? u"  "_s + countText(m_model->pathsOf(static_cast<View>(index)).size())
                : QString();
        const bool narrowed = counted == Tab::Suggested && m_model->group() >= 0;
        m_tabs->setTabText(index,
                           tabName(counted) + count + (narrowed ? u" in a group"_s : QString()));
    }
    const Runs& runs = m_workspace->runs();
    const bool drift = m_workspace->task() == Task::Drift;
    const bool judged = runs.shown() != nullptr && runs.shown()->shift;
    QFont headline = font();
    headline.setBold(judged);
    m_headline->setFont(headline);
    m_headline->setText(judged ? describeVerdict(runs.shown()->shift->verdict) : hint());
    m_headline->setVisible(drift);
    m_hint->setText(drift ? QString() : hint());

    const bool inRounds = tab() == Tab::Round || tab() == Tab::Strip;
    m_thresholdBar->setVisible(runs.shown() != nullptr && !inRounds && tab() != Tab::How);
    m_roundBar->setVisible(runs.hasRounds() && inRounds);
    m_view->setEmptyText(emptyText());
}

QString GalleryPage::hint() const
{
    if (m_workspace->task() == Task::Drift) {
        return m_workspace->reference().isEmpty()
                   ? u"Tick the folder that you trust under “Ref.”, or select images and press R."_s
                   : u"Press Run to compare the other images with the reference."_s;
    }
    if (!std::ranges::contains(m_workspace->labels(), Label::Positive)) {
        return u"Press P on an image that you want"_s;
    }
    return m_workspace->runs().shown() == nullptr ? u"Pick ten or so, then press Run"_s
                                                  : u"Pick more with P, then run again"_s;
}

QString GalleryPage::emptyText() const
{
    const Run* run = m_workspace->runs().shown();
    const bool drift = m_workspace->task() == Task::Drift;
    if (m_filtered) {
        return u"None in this folder."_s;
    }
    switch (m_model->view()) {
    case View::All:
        return m_workspace->pool().scanning() ? u"Looking for images…"_s
                                              : u"No images. Drop a folder here to add it."_s;
    case View::Reference:
        return hint();
    case View::Positives:
        return drift ? u"Press P on an image that you know has shifted. This is optional."_s
                     : u"No picks yet. Click an image that you want more of, and press P."_s;
    case View::Suggested:
    case View::Round:
        break;
    }
    if (run == nullptr) {
        return u"Press Run to rank the images."_s;
    }
    if (m_model->view() == View::Round) {
        return m_workspace->runs().hasRounds() ? u"None in this %1."_s.arg(stepNoun(*run))
                                               : u"This run has no rounds."_s;
    }
    return drift ? u"No image is predicted shifted. Lower the threshold to see the most unusual."_s
                 : u"The run on show ranked no unlabeled image."_s;
}

} // namespace kindred
