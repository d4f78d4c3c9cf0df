#pragma once

#include <QHash>
#include <QStringList>

#include <array>
#include <memory>
#include <mutex>
#include <vector>

namespace kindred {

/// Gives each distinct string a number for good. The empty string has 0. Safe on any thread, and
/// reading takes no lock.
class StringTable {
public:
    StringTable() { add({}); }

    quint32 numberOf(const QString& text);
    std::vector<quint32> numbersOf(const QStringList& texts);
    const QString& textOf(quint32 number) const
    {
        return (*m_blocks[number / kBlockSize])[number % kBlockSize];
    }

private:
    static constexpr quint32 kBlockSize = 1 << 14;
    using Block = std::array<QString, kBlockSize>;

    quint32 add(const QString& text);

    std::mutex m_mutex;
    /// The strings never move, so the keys of `m_numbers` can be views of them.
    std::array<std::unique_ptr<Block>, 1 << 14> m_blocks;
    QHash<QStringView, quint32> m_numbers;
};

/// A text that many images have in common, such as the name of a group. It is held as a number, so
/// a list of a million can be copied and freed as plain bytes.
class SharedText {
public:
    SharedText() = default;
    SharedText(const QString& text);

    const QString& text() const;
    bool isEmpty() const { return m_number == 0; }

    bool operator==(const SharedText&) const = default;
    friend std::size_t qHash(SharedText shared, std::size_t seed = 0)
    {
        return qHash(shared.m_number, seed);
    }

private:
    quint32 m_number = 0;
};

} // namespace kindred
