#pragma once

#include "dataset/fragment.h"
#include "platform/paths.h"

#include <QDebug>
#include <QList>

#include <optional>

namespace kindred {

/// One image, wherever it comes up: in a pool, a label, a run or a cell. It is a number in the
/// process's one table of items, which only grows. Files keep paths, never these numbers. Safe on
/// any thread.
class ItemId {
public:
    /// No image. Its path is empty.
    ItemId() = default;
    /// `path` is a `normalPath`, and may end in a `Fragment`.
    static ItemId of(const QString& path);
    static QList<ItemId> ofEach(const QStringList& paths);

    bool isNull() const { return m_number == 0; }
    const QString& path() const;
    /// The same without any fragment.
    QString file() const { return fileOf(path()); }
    QString fileName() const { return fileNameOf(path()).toString(); }
    QStringView folder() const { return folderOf(path()); }

    bool operator==(const ItemId&) const = default;
    /// By path, so that no order depends on when an item was first met. A file's fragments go by
    /// their numbers.
    std::strong_ordering operator<=>(const ItemId& other) const;
    friend std::size_t qHash(ItemId item, std::size_t seed = 0)
    {
        return qHash(item.m_number, seed);
    }

private:
    template <typename T>
    friend class ItemMap;

    quint32 m_number = 0;
};

using Items = QList<ItemId>;

QStringList pathsOf(const Items& items);
QDebug operator<<(QDebug debug, ItemId item);

inline bool isInside(ItemId item, const QString& root)
{
    return isInside(item.path(), root);
}

inline bool isInsideAny(ItemId item, const QStringList& roots)
{
    return isInsideAny(item.path(), roots);
}

inline QString pathWithin(ItemId item, const QString& root)
{
    return pathWithin(item.path(), root);
}

/// A value for most of a pool's items, in an array by their numbers. For a few items, QHash is
/// smaller. Copies are cheap.
template <typename T>
class ItemMap {
public:
    bool isEmpty() const { return m_values.isEmpty(); }
    bool contains(ItemId item) const { return m_values.value(item.m_number).has_value(); }
    T value(ItemId item, const T& absent = {}) const
    {
        return m_values.value(item.m_number).value_or(absent);
    }

    void insert(ItemId item, const T& value)
    {
        if (item.m_number >= m_values.size()) {
            m_values.resize(qsizetype{item.m_number} + 1);
        }
        m_values[item.m_number] = value;
    }

private:
    QList<std::optional<T>> m_values;
};

} // namespace kindred
