#include "ui/gallery/cells.h"

namespace kindred {

Cells Cells::folded(QStringList images, const GallerySnapshot& snapshot)
{
    const Catalog* catalog = snapshot.catalog.get();
    if (catalog == nullptr || catalog->stackOf.isEmpty()) {
        return {images};
    }
    Cells cells;
    std::map<std::pair<qint64, Label>, QString> fronts;
    cells.paths.reserve(images.size());
    for (QString& path : images) {
        if (const qint64 stack = catalog->stackOf.value(path, -1); stack >= 0) {
            const auto [front, isNew] =
                fronts.try_emplace({stack, snapshot.labels.value(path, Label::None)}, path);
            if (!isNew) {
                cells.behind[front->second] << path;
                continue;
            }
        }
        cells.paths << std::move(path);
    }
    return cells;
}

Cells Cells::opened(qsizetype row) const
{
    Cells cells = *this;
    cells.paths = paths.first(row + 1) + cells.behind.take(paths[row]) + paths.sliced(row + 1);
    return cells;
}

Cells Cells::closed(qsizetype row, qsizetype count) const
{
    Cells cells = *this;
    cells.behind.insert(paths[row], paths.sliced(row + 1, count - 1));
    cells.paths.remove(row + 1, count - 1);
    return cells;
}

Cells Cells::withoutMismatches(const Labels& labels) const
{
    Cells cells = *this;
    cells.behind.removeIf([&](QHash<QString, QStringList>::iterator stack) {
        const Label front = labels.value(stack.key(), Label::None);
        stack->removeIf(
            [&](const QString& path) { return labels.value(path, Label::None) != front; });
        return stack->isEmpty();
    });
    return cells;
}

qsizetype Cells::imageCount() const
{
    qsizetype count = paths.size();
    for (const QStringList& others : behind) {
        count += others.size();
    }
    return count;
}

QStringList Cells::imagesIn(qsizetype first, qsizetype count) const
{
    QStringList images = paths.mid(first, count);
    for (qsizetype i = 0, shown = images.size(); i < shown && !behind.isEmpty(); ++i) {
        images << behind.value(images.at(i));
    }
    return images;
}

Cells Cells::first(qsizetype count) const
{
    Cells head{paths.mid(0, count)};
    for (const QString& path : std::as_const(head.paths)) {
        if (behind.contains(path)) {
            head.behind.insert(path, behind.value(path));
        }
    }
    return head;
}

void Cells::append(Cells more)
{
    if (paths.isEmpty()) {
        *this = std::move(more);
        return;
    }
    paths << std::move(more.paths);
    behind.insert(more.behind);
}

} // namespace kindred
