#pragma once

#include "compute/priors/prior.h"
#include "dataset/marks.h"

namespace kindred {

/// The random sample is the start of `order`, up to the last image that was answered as part of it.
/// It ends at an image with no label, since whoever passes over the dull ones would inflate it.
/// Images that were answered elsewhere count, and those vetoed or in the audit are passed over.
SampleCount countSample(const Items& order, const Marks& marks);

/// The images answered as part of the sample, and the next `ahead` that have no label.
Items sampleImages(const Items& order, const Marks& marks, qsizetype ahead);

} // namespace kindred
