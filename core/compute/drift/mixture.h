#pragma once

#include "compute/priors/prior.h"

namespace kindred {

struct Mixture {
    /// The shifted share of the pool, with a 90% range.
    Prior share;
    /// How many images of the pool are each more likely shifted than not.
    std::int64_t likely = 0;
};

/// Whether a set of these sizes is too small for best bin estimation, which needs hundreds in each.
constexpr bool suitsMixture(std::size_t reference, std::size_t pool)
{
    return reference < 400 || pool < 400;
}

/// Fits the pool's p-values against the reference as a uniform part and a beta part.
/// On small sets it is far steadier than best bin estimation, since it does not
/// explain noise among the usual images by a shift that is otherwise gross. Scores are higher for
/// images like the reference, and come from a model that saw none of these.
Mixture fitMixture(std::span<const float> reference, std::span<const float> pool);

} // namespace kindred
