#pragma once

#include "compute/label.h"
#include "session/thumbnails.h"

#include <QWidget>

namespace kindred {

/// Loads thumbnails for several rows, each of which asks when it is painted.
class PictureSource : public Thumbnails {
    Q_OBJECT

public:
    PictureSource(ThumbnailSupply& supply, QObject* parent);

    /// Adds to what has been asked for since control last returned to the event loop.
    const Picture* fetch(ItemId item);

private:
    Items m_wanted;
};

/// A few small pictures side by side, each with a caption that may be empty.
class PictureRow : public QWidget {
    Q_OBJECT

public:
    struct Entry {
        /// Null for a gap that shows only its caption.
        ItemId item;
        QString caption{};
        bool framed = false;
        Label label = Label::None;
    };

    /// `source` must outlive this. A picture is at most `side` pixels wide.
    PictureRow(PictureSource& source, int side);

    /// A picture's width over its height. It counts from the next `setEntries`.
    void setShape(double shape) { m_shape = shape; }
    void setEntries(const QList<Entry>& entries);
    const QList<Entry>& entries() const { return m_entries; }

Q_SIGNALS:
    void clicked(ItemId item);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    int pitch() const;

    PictureSource* m_source;
    int m_side;
    double m_shape = 1;
    QList<Entry> m_entries;
};

} // namespace kindred
