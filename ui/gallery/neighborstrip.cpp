#include "ui/gallery/neighborstrip.h"

namespace kindred {
namespace {

constexpr int kFrameWidth = 92;
constexpr int kFramePitch = kFrameWidth + 4;

} // namespace

NeighborStrip::NeighborStrip(PictureSource& source, GalleryView& gallery)
    : PictureRow(source, kFrameWidth), m_gallery(&gallery)
{
    setObjectName("neighbors");
    // A click must not reach the large view, which would take it for one on its picture.
    setAttribute(Qt::WA_NoMousePropagation);
    connect(this, &PictureRow::clicked, &gallery, [&gallery](ItemId item) {
        gallery.goTo(static_cast<int>(gallery.images().items().indexOf(item)));
    });
}

int NeighborStrip::fill(int width)
{
    const GalleryModel& model = m_gallery->images();
    const int current = m_gallery->currentIndex().row();
    const int count = std::min(model.rowCount(), width / kFramePitch);
    const int first = std::clamp(current - count / 2, 0, model.rowCount() - count);
    QList<Entry> frames;
    for (int row = first; row < first + count; ++row) {
        frames << Entry{model.items()[row], {}, row == current, model.factsAt(row).label};
    }
    setShape(std::clamp(m_gallery->cellShape(), 1.3, 2.0));
    setEntries(frames);
    return count * kFramePitch;
}

} // namespace kindred
