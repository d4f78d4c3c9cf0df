#include "compute/training/poolsample.h"

#include <cmath>
#include <numeric>

namespace kindred {

PoolSample::PoolSample(const TrainingInput& whole)
    : m_input(whole), m_whole(whole.pool), m_random(whole.pool.rows())
{
    // A network reads its images a batch at a time, and gains from all of them.
    if (whole.network) {
        return;
    }
    if (whole.task == Task::Drift) {
        m_input.positives = whole.positives.first(whole.mostLearned);
    }
    if (m_random <= whole.mostLearned) {
        return;
    }
    m_random = whole.mostLearned;
    // The other picks count as lying outside the pool, so that the sample stays a fair one.
    std::erase_if(m_input.picksInPool, [this](const auto& pick) { return pick.first >= m_random; });
    m_input.steering.corrections.clear();
    m_input.steeredRows.clear();
    for (Correction correction : whole.steering.corrections) {
        const bool steered = whole.steeredRows.contains(correction.row);
        if (correction.row >= m_random) {
            if (!isAnswer(correction.label) || std::ssize(m_answered) >= m_random / 5) {
                continue;
            }
            m_answered.push_back(std::exchange(correction.row, m_random + std::ssize(m_answered)));
        }
        if (steered) {
            m_input.steeredRows.insert(correction.row);
        }
        m_input.steering.corrections.push_back(correction);
    }
    std::vector<std::int64_t> rows(m_random);
    std::ranges::iota(rows, 0);
    rows.insert(rows.end(), m_answered.begin(), m_answered.end());
    m_input.pool = whole.pool.chosen(rows);
    if (!whole.poolGroups.empty()) {
        m_input.poolGroups.resize(rows.size());
        std::ranges::transform(rows, m_input.poolGroups.begin(),
                               [&](std::int64_t row) { return whole.poolGroups[row]; });
    }
}

void PoolSample::widen(Step& step) const
{
    for (Join& join : step.joins) {
        join.row = rowInWhole(join.row);
        join.parent = rowInWhole(join.parent);
    }
    if (m_random < m_whole.rows() && !step.logits.empty()) {
        std::vector<float> logits(m_whole.rows(), NAN);
        for (std::int64_t row = 0; row < std::ssize(step.logits); ++row) {
            logits[rowInWhole(row)] = step.logits[row];
        }
        step.logits = std::move(logits);
    }
}

} // namespace kindred
