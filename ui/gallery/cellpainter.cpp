#include "ui/gallery/cellpainter.h"

#include "ui/widgets/look.h"

#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kMargin = 4;

/// A tick for a pick, a cross for "not this".
void paintBadge(QPainter& painter, QPointF centre, Label label)
{
    const bool positive = label == Label::Positive;
    painter.setPen(QPen(Qt::white, 1.5));
    painter.setBrush(positive ? QColor(0x00845F) : QColor(0x555555));
    painter.drawEllipse(centre, 10, 10);
    painter.setPen(QPen(Qt::white, 2.2, Qt::SolidLine, Qt::RoundCap));
    const QList<QLineF> tick{{-4.5, 0.5, -1.5, 3.5}, {-1.5, 3.5, 4.5, -3.5}};
    const QList<QLineF> cross{{-3.5, -3.5, 3.5, 3.5}, {-3.5, 3.5, 3.5, -3.5}};
    for (const QLineF& line : positive ? tick : cross) {
        painter.drawLine(line.translated(centre));
    }
}

/// A word on the picture's corner: filled if `strong`, else in outline.
void paintTag(QPainter& painter, const QRect& picture, const QString& text, bool strong,
              const QPalette& palette)
{
    const QFontMetrics metrics = painter.fontMetrics();
    QRectF tag(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2);
    tag.moveBottomLeft(QRectF(picture).bottomLeft() + QPointF(3.5, -3.5));
    painter.setPen(strong ? palette.base().color() : mutedColor(palette));
    painter.setBrush(strong ? seriesColor(0, palette) : palette.base().color());
    painter.drawRoundedRect(tag, 4, 4);
    painter.drawText(tag, Qt::AlignCenter, text);
}

} // namespace

void paintPicture(QPainter& painter, const QRect& box, const Thumbnails::Picture* picture,
                  const QPalette& palette)
{
    if (picture == nullptr || picture->image.isNull()) {
        painter.fillRect(box, QColor(128, 128, 128, 36));
        painter.setPen(mutedColor(palette));
        painter.drawText(box, Qt::AlignCenter,
                         picture == nullptr ? QString() : u"Cannot be read"_s);
        return;
    }
    QRect target({}, picture->image.size().scaled(box.size(), Qt::KeepAspectRatio));
    target.moveCenter(box.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(target, picture->image);
}

CellPainter::CellPainter(const GalleryModel& model, const Thumbnails& thumbnails, QObject* parent)
    : QAbstractItemDelegate(parent), m_model(&model), m_thumbnails(&thumbnails)
{
}

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const
{
    const GalleryModel::Item item = m_model->item(index.row());
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    const QRect inner = option.rect.marginsRemoved({kMargin, kMargin, kMargin, 1});
    const QRect picture(inner.topLeft(), QSize(inner.width(), inner.width()));
    const QRect caption(picture.bottomLeft() + QPoint(0, 1), inner.bottomRight());
    QFont small = option.font;
    small.setPointSizeF(small.pointSizeF() * 0.9);

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(small);
    if (selected || option.state.testFlag(QStyle::State_HasFocus)) {
        painter->setPen(QPen(option.palette.highlight(), 1));
        painter->setBrush(selected ? option.palette.highlight() : Qt::NoBrush);
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    paintPicture(*painter, picture, m_thumbnails->find(item.path), option.palette);
    painter->setPen(selected ? option.palette.highlightedText().color()
                             : mutedColor(option.palette));
    painter->drawText(caption, Qt::AlignCenter | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle,
                                                        caption.width()));
    if (!item.inPool || !item.problem.isEmpty()) {
        paintTag(*painter, picture, item.inPool ? u"skipped"_s : u"outside the pool"_s, false,
                 option.palette);
    } else if (item.rank >= 0) {
        paintTag(*painter, picture, scoreText(item.score), item.aboveThreshold, option.palette);
    }
    if (item.label != Label::None) {
        paintBadge(*painter, picture.topRight() + QPointF(-13, 14), item.label);
    }
    painter->restore();
}

} // namespace kindred
