#pragma once

#include "compute/features.h"
#include "compute/networks/model.h"

namespace kindred {

/// Layers that take an encoder's features to a logit that is below 0 for an image unlike all of
/// `pool` and `picks`. A model has no grounds to call such an image wanted. They are empty if the
/// images are too few to tell. A row is `parts` feature vectors side by side.
Result<Model> familiarityGuard(const Features& pool, const Features& picks, int parts);

} // namespace kindred
