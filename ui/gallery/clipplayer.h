#pragma once

#include "compute/result.h"
#include "dataset/item.h"

#include <QImage>
#include <QPointF>
#include <QProcess>

class QPainter;

namespace kindred {

/// Plays a clip from one of its frames, without sound.
class ClipPlayer : public QObject {
    Q_OBJECT

public:
    ClipPlayer();
    ClipPlayer(const ClipPlayer&) = delete;
    ClipPlayer& operator=(const ClipPlayer&) = delete;
    ~ClipPlayer() override;

    /// `size` is that of the pictures that it is to give.
    Result<> play(ItemId frame, QSize size);
    void stop();

    bool isPlaying() const { return m_process.state() != QProcess::NotRunning; }
    /// Null unless it plays and has come to a picture.
    const QImage& picture() const { return m_picture; }
    double seconds() const { return m_seconds; }

Q_SIGNALS:
    void changed();

private:
    void takePictures();

    QProcess m_process;
    QSize m_size;
    QImage m_picture;
    double m_seconds = 0;
};

/// Draws a clip's scores over time. Each of `scores` is a frame's seconds and its score, in order.
void paintTimeline(QPainter& painter, const QRectF& area, const QList<QPointF>& scores,
                   double seconds);

} // namespace kindred
