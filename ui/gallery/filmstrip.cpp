#include "ui/gallery/filmstrip.h"

#include "base/words.h"
#include "pipeline/grouping.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kFrameSide = 88;
constexpr int kFramePitch = kFrameSide + 4;

/// Places in `stack`. Cameras number their files, and a clip's frames have their times.
QList<int> inOrderOfTaking(const Items& stack)
{
    QMap<std::pair<QString, qint64>, int> places;
    for (int place = 0; place < stack.size(); ++place) {
        places[{naturalSortKey(stack[place].file()), Fragment::of(stack[place].path()).number}] =
            place;
    }
    return places.values();
}

} // namespace

Filmstrip::Filmstrip(PictureSource& source, GalleryView& gallery)
    : PictureRow(source, kFrameSide), m_gallery(&gallery)
{
    setObjectName("filmstrip");
    hide();
    connect(gallery.selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &Filmstrip::refresh);
    connect(&gallery.images(), &GalleryModel::refilled, this, &Filmstrip::refresh);
    connect(&gallery.images(), &QAbstractItemModel::dataChanged, this, &Filmstrip::refresh);
    connect(this, &PictureRow::clicked, &gallery, [&gallery](ItemId item) {
        gallery.goTo(static_cast<int>(gallery.images().items().indexOf(item)));
    });
}

void Filmstrip::resizeEvent(QResizeEvent*)
{
    refresh();
}

void Filmstrip::refresh()
{
    const GalleryModel& model = m_gallery->images();
    const int current = m_gallery->currentIndex().row();
    const auto [first, count] = model.openStackAt(current);
    if (const Items stack = model.items().mid(first, count); stack != m_stack) {
        m_stack = stack;
        m_order = inOrderOfTaking(stack);
    }
    const qsizetype room = std::clamp(width() / kFramePitch, 1, std::max(1, count));
    const qsizetype start = std::clamp<qsizetype>(m_order.indexOf(current - first) - room / 2, 0,
                                                  std::max<qsizetype>(0, count - room));
    QList<Entry> frames;
    for (const int place : m_order.mid(start, room)) {
        const GalleryModel::CellFacts cell = model.factsAt(first + place);
        const QString position = u"%1/%2"_s.arg(start + frames.size() + 1).arg(count);
        frames << Entry{
            cell.item, cell.rank.isValid() ? position + u"   "_s + scoreText(cell.score) : position,
            first + place == current};
    }
    setEntries(frames);
    setVisible(count > 0);
}

} // namespace kindred
