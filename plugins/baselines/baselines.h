#pragma once

#include "compute/methods/method.h"

namespace kindred {

/// Minus the distance to the k-th nearest positive, on features at length 1 (Sun et al. 2022).
class Knn : public Method {
public:
    MethodInfo info() const override;
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override;
};

/// The linear score that guides S-PUNA, with nothing on top.
class DiscriminantAlone : public Method {
public:
    MethodInfo info() const override;
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override;
};

} // namespace kindred
