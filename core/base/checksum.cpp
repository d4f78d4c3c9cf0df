#include "base/checksum.h"

#include <libdeflate.h>

namespace kindred {

quint32 crcOf(QByteArrayView bytes)
{
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

} // namespace kindred
