#pragma once

#include <QArrayData>
#include <QStringList>

namespace kindred {

/// The strings at these places. Copying one counts a reference, which waits for memory unless that
/// has been asked for ahead.
template <typename Places>
QStringList gathered(const QStringList& strings, const Places& places)
{
    constexpr qsizetype kAhead = 16;
    constexpr qsizetype kHeader = sizeof(QArrayData) / sizeof(QChar);
    const qsizetype count = std::ssize(places);
    QStringList chosen;
    chosen.reserve(count);
    for (qsizetype i = 0; i < count; ++i) {
        __builtin_prefetch(&strings[places[std::min(count - 1, i + 2 * kAhead)]]);
        __builtin_prefetch(strings[places[std::min(count - 1, i + kAhead)]].constData() - kHeader,
                           1);
        chosen << strings[places[i]];
    }
    return chosen;
}

} // namespace kindred
