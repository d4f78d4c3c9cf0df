#include "ui/gallery/gallerypage.h"

#include "base/words.h"
#include "ui/gallery/thresholdbar.h"

#include <QBoxLayout>
#include <QLabel>
#include <QTabBar>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using View = GalleryModel::View;

constexpr std::array kTabNames{"All"_L1, "Positives"_L1, "Suggested"_L1};

} // namespace

GalleryPage::GalleryPage(Workspace& workspace, Banner& banner)
    : m_workspace(&workspace), m_model(new GalleryModel(workspace, this)),
      m_view(new GalleryView(*m_model, workspace.jobs().smallPool())), m_tabs(new QTabBar),
      m_hint(new QLabel)
{
    m_tabs->setObjectName("views");
    m_tabs->setAccessibleName(u"Views"_s);
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    for (const auto name : kTabNames) {
        m_tabs->addTab(name);
    }
    m_hint->setForegroundRole(QPalette::PlaceholderText);
    m_hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 2, 8, 0);
    top->addWidget(m_tabs);
    top->addWidget(m_hint, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_view, 1);
    layout->addWidget(new ThresholdBar(workspace, banner));

    connect(m_tabs, &QTabBar::currentChanged, this,
            [this](int tab) { restart([&] { m_model->setView(static_cast<View>(tab)); }); });
    connect(m_tabs, &QTabBar::tabBarClicked, m_view, qOverload<>(&QWidget::setFocus));
    connect(m_model, &GalleryModel::modelAboutToBeReset, this,
            [this] { m_row = m_view->currentIndex().row(); });
    connect(m_model, &GalleryModel::modelReset, this, [this] { m_view->goTo(m_row); });
    connect(&workspace.runs(), &Runs::finished, this, [this] { showView(View::Suggested); });
    connect(&workspace, &Workspace::opened, this, [this] {
        m_view->thumbnails().clear();
        showView(m_workspace->runs().shown() == nullptr ? View::All : View::Suggested);
    });
    connect(&workspace, &Workspace::labelsChanged, this, &GalleryPage::refreshTexts);
    connect(&workspace.pool(), &Pool::changed, this, &GalleryPage::refreshTexts);
    connect(&workspace.runs(), &Runs::shownChanged, this, &GalleryPage::refreshTexts);
}

void GalleryPage::showView(View view)
{
    const QSignalBlocker quiet(m_tabs);
    m_tabs->setCurrentIndex(std::to_underlying(view));
    restart([&] { m_model->setView(view); });
    m_view->setFocus();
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
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        const qsizetype count = m_model->pathsOf(static_cast<View>(tab)).size();
        m_tabs->setTabText(tab, u"%1  %2"_s.arg(kTabNames.at(tab), countText(count)));
    }
    const bool ran = m_workspace->runs().shown() != nullptr;
    if (!std::ranges::contains(m_workspace->labels(), Label::Positive)) {
        m_hint->setText(u"Click an image that you want more of, and press P"_s);
    } else {
        m_hint->setText(ran ? u"Pick more with P, then run again"_s
                            : u"Pick ten or so, then press Run"_s);
    }

    QString empty = u"Run Find to rank the images."_s;
    if (m_model->view() == View::Positives) {
        empty = m_filtered ? u"No picks in this folder."_s
                           : u"No picks yet. Click an image that you want more of, and press P."_s;
    } else if (m_model->view() == View::All) {
        empty = m_workspace->pool().scanning() ? u"Looking for images…"_s
                                               : u"No images. Drop a folder here to add it."_s;
    } else if (ran) {
        empty = u"The run on show ranked no unlabeled image here."_s;
    }
    m_view->setEmptyText(empty);
}

} // namespace kindred
