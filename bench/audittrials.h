#pragma once

#include "bench/analyst.h"

namespace kindred {

/// Sums over audits of known truth.
struct AuditTrials {
    static constexpr int kChecks = 150;

    int count = 0;
    /// The intervals that held the truth, for precision, recall and the number missed.
    std::array<int, 3> covered{};
    double recallWidth = 0;

    /// Audits the stage's result `trials` times, each with a new sample.
    void add(const Session& session, const Stage& stage, int trials);
};

} // namespace kindred
