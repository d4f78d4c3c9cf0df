#include "ui/gallery/inspector.h"

#include "base/words.h"
#include "ui/gallery/cellpainter.h"
#include "ui/widgets/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kLargestSide = 1024;
constexpr int kMargin = 6;

QString factsOf(const GalleryModel::Item& item, qsizetype ranked,
                const Thumbnails::Picture* picture)
{
    QStringList facts;
    if (item.label != Label::None) {
        facts << (item.label == Label::Positive ? u"Picked."_s : u"Labelled “not this”."_s);
    }
    const QString problem =
        item.problem.isEmpty() && picture != nullptr ? picture->problem : item.problem;
    if (!problem.isEmpty()) {
        facts << u"Skipped: %1."_s.arg(problem);
    } else if (!item.inPool) {
        facts << u"It lies outside the pool."_s;
    } else if (item.rank >= 0) {
        facts << u"Score %1, rank %2 of %3."_s.arg(scoreText(item.score), countText(item.rank + 1),
                                                   countText(ranked));
    } else {
        facts << u"No score yet."_s;
    }
    return facts.join(u' ');
}

} // namespace

Inspector::Inspector(Workspace& workspace, const GalleryModel& model, GalleryView& gallery)
    : m_workspace(&workspace), m_model(&model), m_gallery(&gallery),
      m_pictures(kLargestSide, workspace.jobs().smallPool()), m_name(plainLabel()),
      m_facts(plainLabel())
{
    setAccessibleName(u"Inspector"_s);
    setMinimumSize(180, 150);
    QFont bold = font();
    bold.setBold(true);
    m_name->setObjectName("inspectorName");
    m_name->setFont(bold);
    m_name->setWordWrap(false);
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_facts->setObjectName("inspectorFacts");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(kMargin, kMargin, kMargin, kMargin);
    layout->setSpacing(2);
    layout->addStretch(1);
    layout->addWidget(m_name);
    layout->addWidget(m_facts);

    connect(gallery.selectionModel(), &QItemSelectionModel::currentChanged, this,
            &Inspector::refresh);
    connect(&model, &GalleryModel::modelReset, this, &Inspector::refresh);
    connect(&model, &GalleryModel::dataChanged, this, &Inspector::refresh);
    connect(&m_pictures, &Thumbnails::ready, this, &Inspector::refresh);
    connect(&workspace, &Workspace::opened, &m_pictures, &Thumbnails::clear);
}

void Inspector::refresh()
{
    const QModelIndex current = m_gallery->currentIndex();
    const auto item = current.isValid() ? m_model->item(current.row()) : GalleryModel::Item{};
    m_path = item.path;
    m_name->setText(m_name->fontMetrics().elidedText(m_path.section(u'/', -2).simplified(),
                                                     Qt::ElideLeft, width() - 2 * kMargin));
    m_name->setToolTip(plainTip(m_path));
    m_facts->setText(current.isValid() ? factsOf(item, m_workspace->runs().ranked().size(),
                                                 m_pictures.find(m_path))
                                       : QString());
    m_pictures.want(current.isValid() ? QStringList{m_path} : QStringList());
    update();
}

void Inspector::paintEvent(QPaintEvent*)
{
    if (m_path.isEmpty()) {
        return;
    }
    // The gallery's thumbnail stands in until the large picture is ready.
    const Thumbnails::Picture* large = m_pictures.find(m_path);
    QPainter painter(this);
    paintPicture(painter, {kMargin, 2, width() - 2 * kMargin, m_name->y() - kMargin},
                 large == nullptr ? m_gallery->thumbnails().find(m_path) : large, palette());
}

void Inspector::resizeEvent(QResizeEvent*)
{
    refresh();
}

} // namespace kindred
