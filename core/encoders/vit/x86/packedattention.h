#pragma once

#include "encoders/vit/x86/packedlinear.h"

namespace kindred {

/// One head's softmax(Q K') V, with both products in `PackedLinear`, on the calling thread. It
/// keeps its memory from one call to the next.
class PackedAttention {
public:
    /// The queries are already scaled, and `mixed` takes a row for each. All have the head's size,
    /// which is a multiple of 16.
    void operator()(const Rows& queries, const Rows& keys, const Rows& values, Precision precision,
                    const Rows& mixed);

private:
    PackedLinear m_keys;
    PackedLinear m_values;
    NarrowRows m_input;
    RowBuffer m_scores;
};

} // namespace kindred
