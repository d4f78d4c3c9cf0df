#pragma once

#include "compute/methods/method.h"

namespace kindred::distpu {

/// Starts from similarity to the picks, and lets the objective correct it.
void fitAnchored(const Problem& problem, const Options& options, const std::stop_token& stop,
                 const Observer& observer);

/// The authors' published setting, on one linear layer.
void fitPaper(const Problem& problem, const Options& options, const std::stop_token& stop,
              const Observer& observer);

} // namespace kindred::distpu
