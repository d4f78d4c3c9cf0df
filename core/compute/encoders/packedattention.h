#pragma once

#include "compute/encoders/packedlinear.h"

namespace kindred {

/// One image's softmax(Q K') V, with both products in `PackedLinear`, on the calling thread.
/// `queryKeyValue` is tokens x 3 width, with the queries already scaled. `mixed` is queries x width
/// and takes the result for the first tokens. A head's size must be a multiple of 16.
void packedAttention(const Rows& queryKeyValue, int heads, Precision precision, const Rows& mixed);

} // namespace kindred
