#pragma once

#include "compute/training/answers.h"
#include "compute/training/objective.h"
#include "compute/training/schedule.h"

namespace kindred {

/// The batches of one epoch, all drawn at its start. So a run can resume at any of them, and the
/// next can be read while one is learned from.
class Epoch {
public:
    /// `positives` and `unlabeled` are rows of `DataLoader`, and neither is empty. `answers` gives
    /// such rows in place of features.
    Epoch(const Problem& problem, const Schedule& schedule, const Tensor& positives,
          const Tensor& unlabeled, const Answers& answers, std::uint64_t seed);

    std::int64_t size() const { return m_rows.size(0); }
    /// On the CPU.
    Tensor rows(std::int64_t index) const { return m_rows[index]; }
    /// With its inputs, counts and answers.
    Minibatch batch(std::int64_t index, const Tensor& x) const;

private:
    std::int64_t m_positives = 0;
    std::int64_t m_unlabeled = 0;
    /// [batches, images] and [batches, answers].
    Tensor m_rows;
    Tensor m_answers;
};

} // namespace kindred
