#include "compute/training/guard.h"

#include "compute/metrics/metrics.h"

#include <algorithm>
#include <cmath>

namespace kindred {

bool Guard::admit(const Step& step)
{
    const auto finite = [](double value) { return std::isfinite(value); };
    m_sawNaN = m_sawNaN || !std::ranges::all_of(step.logits, finite) ||
               !std::ranges::all_of(step.losses, finite, &NamedValues::value_type::second);
    if (m_sawNaN || step.model.empty()) {
        return !m_sawNaN;
    }
    const double rate = positiveRate(step.logits, 0.5);
    const double missing = std::abs(rate - m_prior) * static_cast<double>(step.logits.size());
    m_collapsed = (rate == 0 || rate == 1) && missing > 0.5;
    if (!m_collapsed) {
        m_sound = step;
    }
    m_latest = step;
    return true;
}

Ending Guard::ending(bool wasStopped) const
{
    if (m_sawNaN) {
        return Ending::NotANumber;
    }
    if (wasStopped && m_latest.index < m_latest.last) {
        return Ending::Stopped;
    }
    return m_collapsed ? Ending::Collapsed : Ending::Finished;
}

Result<Step> Guard::result(bool wasStopped) const
{
    if (m_latest.model.empty()) {
        return wasStopped ? stopped() : failure("Training turned NaN before there was a model.");
    }
    return m_sound.value_or(m_latest);
}

} // namespace kindred
