#include "ui/widgets/picturerow.h"

#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"

#include <QGuiApplication>
#include <QHelpEvent>
#include <QPainter>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kGap = 4;
constexpr int kThumbnailSide = 128;

} // namespace

PictureSource::PictureSource(ThumbnailSupply& supply, QObject* parent)
    : Thumbnails(kThumbnailSide * static_cast<int>(std::ceil(qGuiApp->devicePixelRatio())), supply,
                 parent)
{
}

const Thumbnails::Picture* PictureSource::fetch(const ItemId item)
{
    const Picture* picture = find(item);
    if (picture == nullptr) {
        if (m_wanted.isEmpty()) {
            QTimer::singleShot(0, this, [this] { want(std::exchange(m_wanted, {})); });
        }
        m_wanted << item;
    }
    return picture;
}

PictureRow::PictureRow(PictureSource& source, int side) : m_source(&source), m_side(side)
{
    connect(&source, &Thumbnails::ready, this, qOverload<>(&QWidget::update));
}

void PictureRow::setEntries(const QList<Entry>& entries)
{
    m_entries = entries;
    const bool captions =
        std::ranges::any_of(entries, [](const Entry& entry) { return !entry.caption.isEmpty(); });
    setFixedHeight(qRound(m_side / m_shape) + (captions ? fontMetrics().height() : 0));
    QStringList names;
    for (const Entry& entry : entries) {
        names << entry.item.fileName() + u' ' + entry.caption;
    }
    setAccessibleName(names.join(u", "_s));
    update();
}

int PictureRow::pitch() const
{
    return std::clamp(static_cast<int>(width() / std::max<qsizetype>(1, m_entries.size())),
                      2 * kGap, m_side + kGap);
}

bool PictureRow::event(QEvent* event)
{
    if (const auto* help = dynamic_cast<QHelpEvent*>(event)) {
        const ItemId item = m_entries.value(help->x() / pitch()).item;
        setToolTip(item.isNull() ? QString() : plainTip(item.path()));
    }
    return QWidget::event(event);
}

void PictureRow::mousePressEvent(QMouseEvent* event)
{
    if (const ItemId item = m_entries.value(event->pos().x() / pitch()).item; !item.isNull()) {
        Q_EMIT clicked(item);
    }
    QWidget::mousePressEvent(event);
}

void PictureRow::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    QRect box(0, 0, pitch() - kGap, qRound((pitch() - kGap) / m_shape));
    for (const Entry& entry : std::as_const(m_entries)) {
        if (!entry.item.isNull()) {
            paintPicture(painter, box, m_source->fetch(entry.item), palette());
            paintBadge(painter, box, entry.label);
        }
        if (entry.framed) {
            painter.setPen(QPen(palette().highlight(), 3));
            painter.drawRect(box.adjusted(1, 1, -2, -2));
        }
        painter.setPen(mutedColor(palette()));
        painter.drawText(entry.item.isNull() ? box : box.translated(0, box.height()),
                         Qt::AlignHCenter | Qt::TextDontClip |
                             (entry.item.isNull() ? Qt::AlignVCenter : Qt::AlignTop),
                         entry.caption);
        box.translate(pitch(), 0);
    }
}

} // namespace kindred
