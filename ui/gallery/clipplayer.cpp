#include "ui/gallery/clipplayer.h"

#include "dataset/containers/clips.h"

#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kFramesInSecond = 20;

} // namespace

ClipPlayer::ClipPlayer()
{
    connect(&m_process, &QProcess::readyReadStandardOutput, this, &ClipPlayer::takePictures);
    connect(&m_process, &QProcess::finished, this, [this] {
        m_picture = {};
        Q_EMIT changed();
    });
}

ClipPlayer::~ClipPlayer()
{
    m_process.disconnect();
    stop();
}

Result<> ClipPlayer::play(ItemId frame, QSize size)
{
    stop();
    m_size = size;
    m_seconds = Fragment::of(frame.path()).seconds();
    return startPlaying(m_process, frame.file(), m_seconds, size, kFramesInSecond);
}

void ClipPlayer::stop()
{
    if (isPlaying()) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

void ClipPlayer::takePictures()
{
    const qsizetype row = qsizetype{3} * m_size.width();
    const qint64 whole = m_process.bytesAvailable() / (row * m_size.height());
    if (whole == 0) {
        return;
    }
    // A window that has fallen behind shows the newest.
    m_process.skip((whole - 1) * row * m_size.height());
    const QByteArray bytes = m_process.read(row * m_size.height());
    m_picture = QImage(reinterpret_cast<const uchar*>(bytes.constData()), m_size.width(),
                       m_size.height(), row, QImage::Format_RGB888)
                    .convertToFormat(QImage::Format_RGB32);
    m_seconds += static_cast<double>(whole) / kFramesInSecond;
    Q_EMIT changed();
}

void paintTimeline(QPainter& painter, const QRectF& area, const QList<QPointF>& scores,
                   double seconds)
{
    const double length = std::max(seconds, scores.isEmpty() ? 0 : scores.last().x()) + 1;
    const auto placeOf = [&](double time) { return area.left() + area.width() * time / length; };
    painter.fillRect(area, QColor(32, 32, 32, 200));
    for (qsizetype i = 0; i < scores.size(); ++i) {
        // A frame stands for those that were dropped after it.
        const double end = i + 1 < scores.size() ? scores[i + 1].x() : length;
        painter.fillRect(QRectF(QPointF(placeOf(scores[i].x()),
                                        area.bottom() - 1 - scores[i].y() * (area.height() - 1)),
                                QPointF(placeOf(end), area.bottom())),
                         QColor(0x56B4E9));
    }
    painter.fillRect(QRectF(placeOf(seconds) - 1, area.top(), 2, area.height()), Qt::white);
    painter.setPen(Qt::white);
    painter.drawText(area.adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignTop,
                     u"%1 s"_s.arg(seconds, 0, 'f', 1));
}

} // namespace kindred
