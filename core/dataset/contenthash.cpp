#include "dataset/contenthash.h"

#include <QCryptographicHash>

namespace kindred {

ContentHash ContentHash::fromBytes(QByteArrayView bytes)
{
    ContentHash hash;
    if (bytes.size() == kSize) {
        std::ranges::copy(bytes, hash.m_bytes.begin());
    }
    return hash;
}

ContentHash contentHash(QByteArrayView bytes)
{
    // Setting one up takes longer than hashing a small file.
    thread_local QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.reset();
    hash.addData(bytes);
    return ContentHash::fromBytes(hash.resultView());
}

} // namespace kindred
