#pragma once

#include "compute/methods/method.h"

#include <memory>

namespace kindred {

/// The methods that the two papers compare theirs with, all on the shared trainer.
std::vector<std::shared_ptr<const Method>> rivalMethods();

} // namespace kindred
