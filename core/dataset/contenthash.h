#pragma once

#include <QByteArray>
#include <QList>
#include <QtEndian>

#include <array>

namespace kindred {

/// The SHA-256 of a file's bytes, by which features are cached and labels keep to their pictures.
class ContentHash {
public:
    static constexpr qsizetype kSize = 32;

    /// Not known.
    ContentHash() = default;
    /// From what `toByteArray` gave. Bytes of another length give one that is not known.
    static ContentHash fromBytes(QByteArrayView bytes);

    bool isEmpty() const { return m_bytes == decltype(m_bytes){}; }
    /// These three give no bytes for one that is not known.
    QByteArrayView view() const { return isEmpty() ? QByteArrayView() : QByteArrayView(m_bytes); }
    QByteArray toByteArray() const { return view().toByteArray(); }
    QByteArray toHex() const { return toByteArray().toHex(); }
    /// The first eight bytes, which nearly always decide the order.
    quint64 prefix() const { return qFromBigEndian<quint64>(m_bytes.data()); }

    auto operator<=>(const ContentHash&) const = default;
    friend std::size_t qHash(const ContentHash& hash, std::size_t seed = 0)
    {
        return qHash(hash.prefix(), seed);
    }

private:
    std::array<unsigned char, kSize> m_bytes{};
};

using ContentHashes = QList<ContentHash>;

ContentHash contentHash(QByteArrayView bytes);

} // namespace kindred
