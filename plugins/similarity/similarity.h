#pragma once

#include "compute/methods/method.h"

namespace kindred {

/// Ranks by cosine to the picks' mean, and cuts at the prior.
class Similarity : public Method {
public:
    MethodInfo info() const override;
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override;
};

} // namespace kindred
