#include "ui/gallery/cells.h"

namespace kindred {

Cells Cells::folded(Items images, const GallerySnapshot& snapshot)
{
    const Catalog* catalog = snapshot.catalog.get();
    if (catalog == nullptr || catalog->stackOf.isEmpty()) {
        return {images};
    }
    Cells cells;
    std::map<std::pair<qint32, Label>, ItemId> fronts;
    cells.items.reserve(images.size());
    for (const ItemId item : std::as_const(images)) {
        if (const qint32 stack = catalog->stackOf.value(item, -1); stack >= 0) {
            const auto [front, isNew] =
                fronts.try_emplace({stack, snapshot.labels.value(item, Label::None)}, item);
            if (!isNew) {
                cells.behind[front->second] << item;
                continue;
            }
        }
        cells.items << item;
    }
    return cells;
}

Cells Cells::withBestOnTop(const Ranking& ranking) const
{
    Cells cells{items};
    for (qsizetype row = 0; row < items.size(); ++row) {
        if (behind.contains(items[row])) {
            Items stack = imagesIn(row, 1);
            const auto best = std::ranges::min_element(stack, {}, [&](ItemId item) {
                return ranking.ranks.value(item, Rank(ranking.items.size()));
            });
            cells.items[row] = stack.takeAt(best - stack.begin());
            cells.behind.insert(cells.items[row], stack);
        }
    }
    return cells;
}

Cells Cells::opened(qsizetype row) const
{
    Cells cells = *this;
    cells.items = items.first(row + 1) + cells.behind.take(items[row]) + items.sliced(row + 1);
    return cells;
}

Cells Cells::closed(qsizetype row, qsizetype count) const
{
    Cells cells = *this;
    cells.behind.insert(items[row], items.sliced(row + 1, count - 1));
    cells.items.remove(row + 1, count - 1);
    return cells;
}

Cells Cells::withoutMismatches(const Labels& labels) const
{
    Cells cells = *this;
    cells.behind.removeIf([&](QHash<ItemId, Items>::iterator stack) {
        const Label front = labels.value(stack.key(), Label::None);
        stack->removeIf(
            [&](const ItemId item) { return labels.value(item, Label::None) != front; });
        return stack->isEmpty();
    });
    return cells;
}

qsizetype Cells::imageCount() const
{
    qsizetype count = items.size();
    for (const Items& others : behind) {
        count += others.size();
    }
    return count;
}

Items Cells::imagesIn(qsizetype first, qsizetype count) const
{
    Items images = items.mid(first, count);
    for (qsizetype i = 0, shown = images.size(); i < shown && !behind.isEmpty(); ++i) {
        images << behind.value(images.at(i));
    }
    return images;
}

Cells Cells::first(qsizetype count) const
{
    Cells head{items.mid(0, count)};
    for (const ItemId item : std::as_const(head.items)) {
        if (behind.contains(item)) {
            head.behind.insert(item, behind.value(item));
        }
    }
    return head;
}

void Cells::append(Cells more)
{
    if (items.isEmpty()) {
        *this = std::move(more);
        return;
    }
    items << std::move(more.items);
    behind.insert(more.behind);
}

} // namespace kindred
