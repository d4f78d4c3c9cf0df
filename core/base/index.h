#pragma once

#include <QList>

#include <ranges>

namespace kindred {

/// A place in one kind of list. It reads as a number, but no number or other kind turns into it
/// unasked. The default, -1, is no place.
template <typename Kind>
class Index {
public:
    constexpr Index() = default;
    constexpr explicit Index(qsizetype place) : m_place(static_cast<qint32>(place)) {}

    constexpr operator qsizetype() const { return m_place; }
    constexpr bool isValid() const { return m_place >= 0; }

private:
    qint32 m_place = -1;
};

/// The places from 0 to before `count`.
template <typename Place>
auto indicesUpTo(qsizetype count)
{
    return std::views::iota(qsizetype{0}, count) |
           std::views::transform([](qsizetype place) { return Place(place); });
}

/// A list that refuses, at compile time, any other kind of `Index` than `Place`.
template <typename Place, typename T>
class IndexedList : public QList<T> {
public:
    using QList<T>::QList;
    IndexedList(QList<T> list) : QList<T>(std::move(list)) {}

    using QList<T>::operator[];
    template <typename Kind>
        requires(!std::is_same_v<Index<Kind>, Place>)
    void operator[](Index<Kind>) const = delete;

    auto indices() const { return indicesUpTo<Place>(this->size()); }
    /// The place that the next element will get.
    Place nextIndex() const { return Place(this->size()); }
};

} // namespace kindred
