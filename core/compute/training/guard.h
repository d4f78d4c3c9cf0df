#pragma once

#include "compute/methods/method.h"

namespace kindred {

enum class Ending : std::uint8_t { Finished, Stopped, Collapsed, NotANumber };

/// Keeps the steps that may become a run's result. A step has collapsed if it puts the whole pool
/// on one side of 0.5, where the prior expects images on the other.
class Guard {
public:
    explicit Guard(double prior) : m_prior(prior) {}

    /// False for a step that is not finite, after which there should be no more.
    bool admit(const Step& step);

    Ending ending(bool wasStopped) const;
    /// The last step with a model, or the last sound one if that has collapsed. Fails if there is
    /// none.
    Result<Step> result(bool wasStopped) const;

private:
    double m_prior;
    Step m_latest;
    std::optional<Step> m_sound;
    bool m_collapsed = false;
    bool m_sawNaN = false;
};

} // namespace kindred
