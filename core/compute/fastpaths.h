#pragma once

#include <cstdint>

namespace kindred {

/// Kindred's own code for work that a library could do. Each stays only while `bench fast-paths`
/// shows that it pays.
enum class FastPath : std::uint8_t { JpegSkim, NarrowProducts, ByteProducts, CellSearch };

bool usesFastPath(FastPath path);
/// All are on until that benchmark turns one off.
void useFastPath(FastPath path, bool use);

} // namespace kindred
