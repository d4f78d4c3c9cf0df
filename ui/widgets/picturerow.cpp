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

const Thumbnails::Picture* PictureSource::fetch(const QString& path)
{
    const Picture* picture = find(path);
    if (picture == nullptr) {
        if (m_wanted.isEmpty()) {
            QTimer::singleShot(0, this, [this] { want(std::exchange(m_wanted, {})); });
        }
        m_wanted << path;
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
    setFixedHeight(m_side + (captions ? fontMetrics().height() : 0));
    QStringList names;
    for (const Entry& entry : entries) {
        names << entry.path.section(u'/', -1) + u' ' + entry.caption;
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
        const QString path = m_entries.value(help->x() / pitch()).path;
        setToolTip(path.isEmpty() ? QString() : plainTip(path));
    }
    return QWidget::event(event);
}

void PictureRow::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    QRect box(0, 0, pitch() - kGap, pitch() - kGap);
    for (const Entry& entry : std::as_const(m_entries)) {
        if (!entry.path.isEmpty()) {
            paintPicture(painter, box, m_source->fetch(entry.path), palette());
        }
        painter.setPen(mutedColor(palette()));
        painter.drawText(entry.path.isEmpty() ? box : box.translated(0, box.height()),
                         Qt::AlignHCenter | Qt::TextDontClip |
                             (entry.path.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop),
                         entry.caption);
        box.translate(pitch(), 0);
    }
}

} // namespace kindred
