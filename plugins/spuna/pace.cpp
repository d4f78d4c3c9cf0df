#include "spuna/pace.h"

#include <algorithm>
#include <cmath>

namespace kindred::spuna {
namespace {

constexpr double kPaperStep = 0.025;
constexpr double kGuidedRounds = 8;
/// The parts of each side's estimated size that its bank takes. The rest are the doubtful ones.
constexpr double kNegativePart = 0.9;
constexpr double kPositivePart = 0.7;

std::int64_t atLeastOne(double count)
{
    return std::max<std::int64_t>(1, std::llround(count));
}

} // namespace

Pace::Pace(const Problem& problem, const Options& options)
    : m_problem(&problem), m_guided(options.text("recipe") == "guided")
{
    const auto size = static_cast<double>(problem.pool->rows());
    m_target = {std::llround(kPositivePart * problem.prior.value * size),
                atLeastOne(kNegativePart * (1 - problem.prior.value) * size)};
    const auto amount = [&](const char* option) -> Sizes {
        const auto given = options.real(option);
        if (given || !m_guided) {
            const double value = given.value_or(kPaperStep);
            const std::int64_t count = atLeastOne(value < 1 ? value * size : value);
            return {count, count};
        }
        const auto part = [](std::int64_t target) {
            return atLeastOne(std::ceil(static_cast<double>(target) / (kGuidedRounds + 1)));
        };
        return {part(m_target.positive), part(m_target.negative)};
    };
    m_seeds = amount("seeds");
    m_step = amount("step");
}

Sizes Pace::next(int round, Sizes held) const
{
    const Sizes full = round == 0 ? m_seeds : m_step;
    if (!m_guided || (round > 0 && reached(held))) {
        return full;
    }
    return {std::clamp<std::int64_t>(m_target.positive - held.positive, 0, full.positive),
            std::clamp<std::int64_t>(m_target.negative - held.negative, 0, full.negative)};
}

bool Pace::reached(Sizes held) const
{
    return m_guided && held.positive >= m_target.positive && held.negative >= m_target.negative;
}

int Pace::expectedRounds() const
{
    const std::int64_t half = m_problem->pool->rows() / 2;
    const Sizes end = m_guided ? m_target : Sizes{half, half};
    const auto rounds = [](std::int64_t count, std::int64_t step) {
        return (count + step - 1) / step;
    };
    return static_cast<int>(std::max(rounds(end.positive - m_seeds.positive, m_step.positive),
                                     rounds(end.negative - m_seeds.negative, m_step.negative)));
}

double Pace::positiveShare(Sizes held) const
{
    const double prior = m_problem->prior.value;
    const auto size = static_cast<double>(m_problem->pool->rows());
    // The bank that counts is the one that the user asks about.
    const auto follow = [size](double share, std::int64_t count, std::int64_t target) {
        const double part = static_cast<double>(count) / static_cast<double>(atLeastOne(target));
        return count == target ? share : std::clamp(share * part, 1 / size, 1 - 1 / size);
    };
    return m_problem->task == Task::Find ? follow(prior, held.positive, m_target.positive)
                                         : 1 - follow(1 - prior, held.negative, m_target.negative);
}

} // namespace kindred::spuna
