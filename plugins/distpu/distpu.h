#pragma once

#include "compute/methods/method.h"
#include "compute/methods/optionrules.h"
#include "compute/patches/bagmethod.h"

namespace kindred {

/// Dist-PU (Zhao et al., CVPR 2022). docs/methods/distpu.md has its recipes.
class DistPu : public Method, public OptionRules, public BagMethod {
public:
    MethodInfo info() const override;
    std::vector<IgnoredOptions> ignoredOptions(const Options& options,
                                               bool trainsNetwork) const override;
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override;
    bool learnsFromBags(const Options& options) const override;
    Matrix fitBags(const BagProblem& problem, const Options& options) const override;
    double passes(const Problem& problem, const Options& options) const override;
};

} // namespace kindred
