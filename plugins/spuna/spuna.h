#pragma once

#include "compute/methods/method.h"
#include "compute/methods/optionrules.h"

namespace kindred {

/// S-PUNA (Gabetni et al., ECCV 2026) on features. docs/methods/spuna.md has both recipes.
class SPuna : public Method, public OptionRules {
public:
    MethodInfo info() const override;
    std::vector<IgnoredOptions> ignoredOptions(const Options& options,
                                               bool trainsNetwork) const override;
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override;
};

} // namespace kindred
