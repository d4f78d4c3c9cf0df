#pragma once

#include "compute/methods/options.h"

namespace kindred {

/// Options that would do nothing.
struct IgnoredOptions {
    std::vector<std::string> names;
    /// Ends the sentence "It does nothing ...", as in "with a network".
    std::string when;
};

/// A `Method` derives from this too if some of its options apply only in some cases. Kindred then
/// refuses a value that would do nothing.
class OptionRules {
public:
    OptionRules() = default;
    OptionRules(const OptionRules&) = delete;
    OptionRules& operator=(const OptionRules&) = delete;
    virtual ~OptionRules() = default;

    virtual std::vector<IgnoredOptions> ignoredOptions(const Options& options,
                                                       bool trainsNetwork) const = 0;
};

} // namespace kindred
