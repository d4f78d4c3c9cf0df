#include "similarity/similarity.h"

#include "compute/training/heads.h"

namespace kindred {

MethodInfo Similarity::info() const
{
    return {"similarity",
            "Similarity",
            "Ranks by cosine to the mean of the picks. It trains nothing.",
            {}};
}

void Similarity::fit(const Problem& problem, const Options&, const std::stop_token&,
                     const Observer& observer) const
{
    // Logits per deviation of the pool's cosines. It spreads the scores and leaves their order.
    constexpr double kSlope = 4;
    const FeatureSpace& space = *problem.space;
    const Tensor learns = learnsFrom(problem);
    observer(describeHeads(
        space, cutAtPrior(space, kSlope * meanDirections(space, learns), problem.prior.value),
        learns));
}

} // namespace kindred
