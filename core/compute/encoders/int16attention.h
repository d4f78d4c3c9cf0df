#pragma once

#include "compute/encoders/int16linear.h"

namespace kindred {

/// One image's softmax(Q K') V, with both products in `Int16Linear`, on the calling thread.
/// `queryKeyValue` is tokens x 3 width, with the queries already scaled. `mixed` is queries x width
/// and takes the result for the first tokens. A head's size must be a multiple of 16.
void int16Attention(const Rows& queryKeyValue, int heads, const Rows& mixed);

} // namespace kindred
