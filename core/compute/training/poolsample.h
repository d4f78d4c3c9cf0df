#pragma once

#include "compute/training/train.h"

namespace kindred {

/// What a method sees of a pool that is too large to learn from whole: its first rows, which are a
/// random sample, and then the other rows that a person has answered. A large reference is cut
/// short too. Any other input stays as it is.
class PoolSample {
public:
    explicit PoolSample(const TrainingInput& whole);

    const TrainingInput& input() const { return m_input; }
    /// How many of its rows are the sample.
    std::int64_t random() const { return m_random; }
    /// The rest of them.
    Features answered() const { return m_whole.chosen(m_answered); }

    std::int64_t rowInWhole(std::int64_t row) const
    {
        return row < m_random ? row : m_answered[row - m_random];
    }
    /// Puts a step in terms of the whole pool. The rows that were left out get NaN as their logit.
    void widen(Step& step) const;

private:
    TrainingInput m_input;
    Features m_whole;
    std::int64_t m_random;
    std::vector<std::int64_t> m_answered;
};

} // namespace kindred
