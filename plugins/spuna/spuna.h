#pragma once

#include "compute/methods/method.h"

namespace kindred {

/// S-PUNA (Gabetni et al., ECCV 2026) on features. docs/spuna.md has both recipes.
class SPuna : public Method {
public:
    MethodInfo info() const override;
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override;
};

} // namespace kindred
