#include "dataset/item.h"

#include "base/stringtable.h"

namespace kindred {
namespace {

/// Never destroyed: freeing a million paths would only delay the program's end.
StringTable& itemTable()
{
    static auto* const table = new StringTable;
    return *table;
}

} // namespace

ItemId ItemId::of(const QString& path)
{
    ItemId item;
    item.m_number = itemTable().numberOf(path);
    return item;
}

Items ItemId::ofEach(const QStringList& paths)
{
    Items items;
    items.reserve(paths.size());
    for (const quint32 number : itemTable().numbersOf(paths)) {
        items.emplaceBack().m_number = number;
    }
    return items;
}

const QString& ItemId::path() const
{
    return itemTable().textOf(m_number);
}

std::strong_ordering ItemId::operator<=>(const ItemId& other) const
{
    const Fragment own = Fragment::of(path());
    const Fragment others = Fragment::of(other.path());
    const int byFile = own.file.compare(others.file);
    return byFile != 0 ? byFile <=> 0
                       : std::tie(own.kind, own.number) <=> std::tie(others.kind, others.number);
}

QStringList pathsOf(const Items& items)
{
    QStringList paths(items.size());
    std::ranges::transform(items, paths.begin(), &ItemId::path);
    return paths;
}

QDebug operator<<(QDebug debug, ItemId item)
{
    return debug << item.path();
}

} // namespace kindred
