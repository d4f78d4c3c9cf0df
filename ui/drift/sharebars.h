#pragma once

#include "results/slices.h"

#include <QWidget>

namespace kindred {

/// A bar for each slice of the pool, as long as its shifted share.
class ShareBars : public QWidget {
    Q_OBJECT

public:
    /// Of a long list, it keeps those with the highest shares.
    explicit ShareBars(QList<Slice> slices);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const { return fontMetrics().height() + 4; }

    QList<Slice> m_slices;
    qsizetype m_leftOut = 0;
};

} // namespace kindred
