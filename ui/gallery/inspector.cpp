#include "ui/gallery/inspector.h"

#include "base/translation.h"
#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"
#include "ui/rounds/trail.h"
#include "ui/widgets/keymap.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

namespace kindred {
namespace {

constexpr int kLargestSide = 1024;
constexpr int kMargin = 6;
constexpr int kMinPicture = 90;

QString describe(const GalleryModel::CellFacts& cell, const GalleryModel& model, qsizetype ranked,
                 const Thumbnails::Picture* picture)
{
    QStringList facts;
    if (const QString sorted = model.describeSorted(cell); !sorted.isEmpty()) {
        facts << capitalized(sorted) + u'.';
    } else if (cell.label != Label::None) {
        facts << capitalized(labelText(cell.label, model.task())) + u'.';
    }
    const QString problem =
        cell.problem.isEmpty() && picture != nullptr ? picture->problem : cell.problem;
    if (!problem.isEmpty()) {
        facts << tr("Skipped: %1.").arg(problem);
    } else if (!cell.inPool && !cell.tag.isEmpty()) {
        facts << tr("The watch says: %1.").arg(cell.tag);
    } else if (!cell.inPool) {
        facts << tr("It lies outside the pool.");
    } else if (cell.rank >= 0 && model.showsAllClasses()) {
        facts << tr("Score %1.").arg(scoreText(cell.score));
    } else if (cell.rank >= 0) {
        facts << tr("Score %1, rank %2 of %3.")
                     .arg(scoreText(cell.score), countText(cell.rank + 1), countText(ranked));
    } else if (cell.label != Label::Reference) {
        facts << (isBlind(model.view()) ? tr("Its score is hidden here.") : tr("No score yet."));
    }
    if (cell.pValue > 0) {
        facts << tr("At most %1 of sound images are this odd (%2).")
                     .arg(percentText(cell.pValue), pValueText(cell.pValue));
    }
    if (picture != nullptr && picture->metadata.taken.isValid()) {
        facts << tr("Taken %1.").arg(picture->metadata.taken.toString(u"yyyy-MM-dd hh:mm:ss"));
    }
    if (picture != nullptr && !picture->metadata.camera.isEmpty()) {
        facts << tr("Camera: %1.").arg(picture->metadata.camera.left(100));
    }
    if (!cell.group.isEmpty()) {
        facts << tr("Group: %1.").arg(cell.group);
    }
    if (!cell.behind.isEmpty()) {
        facts << withKeys(tr("A key labels this image alone. {O} shows the %1 behind it."))
                     .arg(countText(cell.behind.size()));
    }
    return facts.join(u' ');
}

} // namespace

Inspector::Inspector(TaskSession& session, const GalleryModel& model, GalleryView& gallery)
    : m_session(&session), m_model(&model), m_gallery(&gallery),
      m_pictures(kLargestSide, session.project().thumbnails()), m_name(plainLabel()),
      m_facts(plainLabel()), m_trail(new Trail(session.runs(), session.project().thumbnails()))
{
    setAccessibleName(tr("Inspector"));
    setMinimumWidth(180);
    QFont bold = font();
    bold.setBold(true);
    m_name->setObjectName("inspectorName");
    m_name->setFont(bold);
    m_name->setWordWrap(false);
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_facts->setObjectName("inspectorFacts");
    m_facts->setForegroundRole(QPalette::PlaceholderText);
    // The picture keeps its size while the text changes by a line or two.
    m_facts->setMinimumHeight(4 * fontMetrics().lineSpacing());
    m_facts->setAlignment(Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(kMargin, kMargin, kMargin, kMargin);
    layout->setSpacing(2);
    layout->addSpacing(kMinPicture);
    layout->addStretch(1);
    layout->addWidget(m_name);
    layout->addWidget(m_facts);
    layout->addWidget(m_trail);

    connect(gallery.selectionModel(), &QItemSelectionModel::currentChanged, this,
            &Inspector::refresh);
    connect(&model, &GalleryModel::modelReset, this, &Inspector::refresh);
    connect(&model, &GalleryModel::dataChanged, this, &Inspector::refresh);
    connect(&m_pictures, &Thumbnails::ready, this, &Inspector::refresh);
}

void Inspector::refresh()
{
    const QModelIndex current = m_gallery->currentIndex();
    const auto cell =
        current.isValid() ? m_model->factsAt(current.row()) : GalleryModel::CellFacts{};
    m_item = cell.item;
    m_name->setText(m_name->fontMetrics().elidedText(shortPath(m_item.path()).simplified(),
                                                     Qt::ElideLeft, width() - 2 * kMargin));
    m_name->setToolTip(plainTip(m_item.path()));
    m_facts->setText(current.isValid() ? describe(cell, *m_model, m_session->runs().ranked().size(),
                                                  m_pictures.find(m_item))
                                       : QString());
    m_nearest = m_session->task() == Task::Drift ? cell.nearest : ItemId();
    m_trail->showImage(cell.rank < 0 ? ItemId() : m_item);
    Items wanted{m_item, m_nearest};
    wanted.removeAll(ItemId());
    m_pictures.want(wanted);
    update();
}

void Inspector::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const auto paint = [&](const ItemId item, const QRect& box, const Overlay& overlay) {
        // The gallery's thumbnail stands in until the large picture is ready.
        const Thumbnails::Picture* large = m_pictures.find(item);
        paintPicture(painter, box, large == nullptr ? m_gallery->thumbnails().find(item) : large,
                     palette(), overlay);
    };
    QRect box(0, 0, width(), m_name->y() - kMargin);
    painter.fillRect(box, kPictureGround);
    if (m_item.isNull()) {
        return;
    }
    if (!m_nearest.isNull()) {
        box.setWidth((box.width() - kMargin) / 2);
        const int line = fontMetrics().height();
        const int side = std::min(box.width(), box.height() - line);
        box = {box.left(), box.center().y() - (side + line) / 2, box.width(), side};
        const QRect second = box.translated(box.width() + kMargin, 0);
        paint(m_nearest, second, {});
        painter.setPen(kTextOnGround);
        painter.drawText(second.translated(0, side), Qt::AlignHCenter, tr("nearest reference"));
    }
    const QModelIndex current = m_gallery->currentIndex();
    const auto cell =
        current.isValid() ? m_model->factsAt(current.row()) : GalleryModel::CellFacts{};
    paint(m_item, box, {m_model->heatMapOf(cell), cell.boxes, cell.detected});
}

void Inspector::resizeEvent(QResizeEvent*)
{
    refresh();
}

} // namespace kindred
