#pragma once

#include <QByteArrayView>

namespace kindred {

/// The CRC-32 of zlib and PNG, by which the cache and projects notice damage.
quint32 crcOf(QByteArrayView bytes);

} // namespace kindred
