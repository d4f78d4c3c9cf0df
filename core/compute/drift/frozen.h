#pragma once

#include "compute/device.h"
#include "compute/features.h"

namespace kindred {

/// Within this distance, two frames are the same picture. `closeDistance` is as in `Oddness`.
double samePictureDistance(double closeDistance);

/// The rows of `pool` that a frozen camera made, or none. They fill a tenth of its files or more,
/// and are far more alike than any such part of `reference`. Their picture may be a usual one.
///
/// `files` is as in `ScreenedImages`, and `closeDistance` as in `Oddness`. May throw.
std::vector<std::int64_t> frozenRows(const Features& pool, const std::vector<std::int64_t>& files,
                                     const Features& reference, double closeDistance,
                                     Device device);

} // namespace kindred
