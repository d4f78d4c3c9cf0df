#pragma once

#include "compute/matrix.h"

namespace kindred {

/// Lets the classes compete for one image. `logits` has one for each class, and `cuts` the logit
/// from which each class would take the image. Each logit loses the most by which another class
/// passes its cut, so that only the class that passes by most still reaches its own.
void contest(std::span<float> logits, std::span<const float> cuts);

/// The same for each row, with every cut at 0. Classes that `overlap` do not compete.
Matrix contested(Matrix logits, bool overlap);

} // namespace kindred
