#include "encoders/vit/x86/packedattention.h"

#include "encoders/vit/x86/kernels.h"

#include <algorithm>

namespace kindred {

void PackedAttention::operator()(const Rows& queries, const Rows& keys, const Rows& values,
                                 Precision precision, const Rows& mixed)
{
    // This many queries' scores stay in cache between the two products, and fill whole tiles.
    const std::int64_t block =
        PackedLinear::usesAmx(precision) ? 64 : 3 * kernels::tileRows(precision);
    m_keys.pack(keys, {}, precision);
    m_values.packTransposed(values, precision);
    for (std::int64_t top = 0; top < queries.count; top += block) {
        const std::int64_t count = std::min(block, queries.count - top);
        const Rows scores = m_scores.shaped(count, m_keys.outputs());
        m_input.assign(queries.rows(top, count), precision);
        m_keys.apply(m_input, scores, PackedLinear::Finish::Store);
        m_input.assignSoftmax(scores, keys.count, precision);
        m_values.apply(m_input, mixed.rows(top, count), PackedLinear::Finish::Store);
    }
}

} // namespace kindred
