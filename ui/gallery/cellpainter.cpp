#include "ui/gallery/cellpainter.h"

#include "base/translation.h"
#include "base/words.h"
#include "report/heatpicture.h"
#include "ui/charts/look.h"
#include "ui/widgets/theme.h"

#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kGap = 2;

/// A word on the picture's corner, in color if `strong`.
void paintTag(QPainter& painter, const QRect& picture, const QString& text, bool strong = false)
{
    const QFontMetrics metrics = painter.fontMetrics();
    const QString shown = metrics.elidedText(text, Qt::ElideMiddle, picture.width() - 16);
    QRectF tag(0, 0, metrics.horizontalAdvance(shown) + 8, metrics.height() + 1);
    tag.moveBottomLeft(QRectF(picture).bottomLeft() + QPointF(4, -4));
    painter.setPen(Qt::NoPen);
    painter.setBrush(strong ? QColor(0x0B67C2) : QColor(0, 0, 0, 175));
    painter.drawRoundedRect(tag, 3, 3);
    painter.setPen(Qt::white);
    painter.drawText(tag, Qt::AlignCenter | Qt::TextSingleLine, shown);
}

/// The dark line inside the bright one keeps it in sight on any picture.
void paintSelection(QPainter& painter, const QRectF& cell, bool selected)
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(kPictureGround), 1));
    painter.drawRect(cell.adjusted(3.5, 3.5, -3.5, -3.5));
    painter.setPen(QPen(QColor(kAccentOnGround), 3, selected ? Qt::SolidLine : Qt::DotLine,
                        Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(cell.adjusted(1.5, 1.5, -1.5, -1.5));
}

} // namespace

void paintBadge(QPainter& painter, const QRect& picture, Label label)
{
    struct Badge {
        QColor color;
        QList<QLineF> lines;
    };
    static const QMap<Label, Badge> badges{
        {Label::Positive, {0x00845F, {{-4.5, 0.5, -1.5, 3.5}, {-1.5, 3.5, 4.5, -3.5}}}},
        {Label::Negative, {0x555555, {{-3.5, -3.5, 3.5, 3.5}, {-3.5, 3.5, 3.5, -3.5}}}},
        {Label::Vetoed, {0xB84A00, {{-5, 0, 5, 0}}}},
        {Label::Reference, {0x0072B2, {}}}};
    if (label == Label::None) {
        return;
    }
    const Badge badge = badges.value(label);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(picture.topRight() + QPointF(-13, 14));
    painter.setPen(QPen(Qt::white, 1.5));
    painter.setBrush(badge.color);
    painter.drawEllipse({}, 10, 10);
    painter.setPen(QPen(Qt::white, 2.2, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(badge.lines);
    if (label == Label::Reference) {
        QFont bold = painter.font();
        bold.setBold(true);
        painter.setFont(bold);
        painter.drawText(QRect(-10, -10, 20, 20), Qt::AlignCenter, u"R"_s);
    }
    painter.restore();
}

void paintOverlay(QPainter& painter, const QRectF& image, const Overlay& overlay)
{
    if (overlay.heatMap != nullptr) {
        // What the map points at must stay in sight.
        painter.setOpacity(0.6);
        paintHeatMap(painter, image, *overlay.heatMap);
        painter.setOpacity(1);
    }
    const QTransform toImage(image.width(), 0, 0, image.height(), image.left(), image.top());
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    const auto edgesOf = [&](const Box& box) {
        return toImage.mapRect(QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom)));
    };
    painter.setPen(QPen(QColor(0xFFB000), 1));
    for (const Box& box : overlay.detected) {
        painter.drawRect(edgesOf(box));
    }
    for (const Box& box : overlay.boxes) {
        const QRectF edges = edgesOf(box);
        // The dark line under the bright one keeps a box in sight on any picture.
        for (const QPen& pen :
             {QPen(QColor(0, 0, 0, 170), 3.5),
              box.wanted ? QPen(QColor(0x2EE6A8), 1.5) : QPen(Qt::white, 1.5, Qt::DashLine)}) {
            painter.setPen(pen);
            edges.isNull() ? painter.drawEllipse(edges.center(), 5, 5) : painter.drawRect(edges);
        }
    }
    painter.restore();
}

void paintPicture(QPainter& painter, const QRect& box, const Thumbnails::Picture* picture,
                  const QPalette& palette, const Overlay& overlay)
{
    if (picture == nullptr || picture->image.isNull()) {
        painter.fillRect(box, QColor(128, 128, 128, 36));
        painter.setPen(mutedColor(palette));
        painter.drawText(box, Qt::AlignCenter,
                         picture == nullptr ? QString() : tr("Cannot be read"));
        return;
    }
    QRect target({}, picture->image.size().scaled(box.size(), Qt::KeepAspectRatio));
    target.moveCenter(box.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(target, picture->image);
    if (overlay.heatMap != nullptr || !overlay.boxes.isEmpty() || !overlay.detected.isEmpty()) {
        const QRectF& part = picture->part;
        const QSizeF whole(target.width() / part.width(), target.height() / part.height());
        painter.save();
        painter.setClipRect(target, Qt::IntersectClip);
        paintOverlay(
            painter,
            {target.topLeft() - QPointF(part.left() * whole.width(), part.top() * whole.height()),
             whole},
            overlay);
        painter.restore();
    }
}

CellPainter::CellPainter(const GalleryModel& model, const Thumbnails& thumbnails, QObject* parent)
    : QAbstractItemDelegate(parent), m_model(&model), m_thumbnails(&thumbnails)
{
}

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const
{
    const GalleryModel::CellFacts cell = m_model->factsAt(index.row());
    const QRect inner = option.rect.adjusted(0, 0, -kGap, -kGap);
    const QRect picture(inner.topLeft(),
                        QSize(m_paired ? inner.width() / 2 - kGap : inner.width(), inner.height()));
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(scaledFont(option.font, 0.85));
    const Thumbnails::Picture* closeUp =
        m_closeUps != nullptr && cell.peak.isValid() ? m_closeUps->find(cell.item) : nullptr;
    paintPicture(*painter, picture, closeUp == nullptr ? m_thumbnails->find(cell.item) : closeUp,
                 option.palette, {m_model->heatMapOf(cell), cell.boxes, cell.detected});
    if (m_paired && !cell.nearest.isNull()) {
        const QRect second = picture.translated(picture.width(), 0);
        paintPicture(*painter, second, m_thumbnails->find(cell.nearest), option.palette);
        paintTag(*painter, second, tr("reference"));
    }
    paintTags(*painter, picture, cell);
    paintBadge(*painter, picture, cell.label);
    if (const bool selected = option.state.testFlag(QStyle::State_Selected);
        selected || option.state.testFlag(QStyle::State_HasFocus)) {
        paintSelection(*painter, picture, selected);
    }
    painter->restore();
}

void CellPainter::paintTags(QPainter& painter, const QRect& picture,
                            const GalleryModel::CellFacts& cell) const
{
    if ((!cell.inPool && cell.tag.isEmpty()) || !cell.problem.isEmpty()) {
        paintTag(painter, picture, cell.inPool ? tr("skipped") : tr("outside the pool"));
    } else if (!cell.tag.isEmpty()) {
        paintTag(painter, picture, cell.tag);
    } else if (!m_model->describeSorted(cell).isEmpty() &&
               (m_model->showsAllClasses() || cell.sorted.byPerson)) {
        paintTag(painter, picture,
                 cell.sorted.classes.isEmpty() ? tr("none") : cell.sorted.classes.join(u", "_s),
                 !cell.sorted.classes.isEmpty());
    } else if (cell.rank >= 0) {
        paintTag(painter, picture, scoreText(cell.score), cell.aboveThreshold);
    }
    if (!cell.behind.isEmpty()) {
        paintTag(painter,
                 picture.adjusted(0, 0, 0, painter.fontMetrics().height() + 9 - picture.height()),
                 u"×%1"_s.arg(cell.behind.size() + 1));
    }
}

} // namespace kindred
