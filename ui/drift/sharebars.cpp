#include "ui/drift/sharebars.h"

#include "base/translation.h"
#include "base/words.h"
#include "ui/charts/look.h"

#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMaxRows = 31;

QString figuresOf(const Slice& slice)
{
    return tr("%1 (%2 of %3)")
        .arg(percentText(slice.share()), countText(slice.shifted), countText(slice.images));
}

} // namespace

ShareBars::ShareBars(QList<Slice> slices) : m_slices(std::move(slices))
{
    if (m_slices.size() > kMaxRows) {
        std::ranges::stable_sort(m_slices, std::greater(), &Slice::share);
        m_leftOut = m_slices.size() - kMaxRows;
        m_slices.resize(kMaxRows);
    }
    setFixedHeight(rowHeight() * static_cast<int>(m_slices.size() + (m_leftOut > 0 ? 1 : 0)));
    QStringList lines;
    for (const Slice& slice : std::as_const(m_slices)) {
        lines << slice.title() + u": "_s + figuresOf(slice);
    }
    setAccessibleName(lines.join(u"; "_s));
}

void ShareBars::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const int nameWidth = width() / 4;
    const int barWidth = width() * 2 / 5;
    QRect row(0, 0, width(), rowHeight());
    for (const Slice& slice : std::as_const(m_slices)) {
        painter.drawText(row, Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(slice.title(), Qt::ElideMiddle, nameWidth - 8));
        QRectF bar(nameWidth, row.top() + 4, barWidth, row.height() - 8);
        painter.fillRect(bar, QColor(128, 128, 128, 36));
        bar.setWidth(slice.share() * barWidth);
        painter.fillRect(bar, seriesColor(0, palette()));
        painter.drawText(row.adjusted(nameWidth + barWidth + 8, 0, 0, 0), Qt::AlignVCenter,
                         figuresOf(slice));
        row.translate(0, rowHeight());
    }
    if (m_leftOut > 0) {
        painter.drawText(row, Qt::AlignVCenter,
                         tr("and %1 more with no higher a share").arg(countText(m_leftOut)));
    }
}

} // namespace kindred
