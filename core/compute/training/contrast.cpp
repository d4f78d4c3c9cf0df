#include "compute/training/contrast.h"

#include "compute/training/heads.h"

namespace kindred {

Contrast contrastFromAnchor(const FeatureSpace& space)
{
    const Tensor learns = learnsFrom(space);
    const Tensor directions = anchorDirections(space, learns);
    const Tensor weight = directions.select(1, 0).contiguous();
    const Tensor heldOut = learns.size(1) > 1 ? 1 - learns : learns;
    return {space.layers(),
            space.pool(),
            space.positives(),
            weight,
            weight.new_zeros({}),
            space.pool().mv(weight),
            (space.positives().mm(directions) * heldOut).sum(1)};
}

} // namespace kindred
