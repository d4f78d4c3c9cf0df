#include "compute/sort/contest.h"

#include <algorithm>

namespace kindred {

void contest(std::span<float> logits, std::span<const float> cuts)
{
    float best = 0;
    float second = 0;
    std::size_t winner = logits.size();
    for (std::size_t k = 0; k < logits.size(); ++k) {
        const float excess = logits[k] - cuts[k];
        second = std::max(second, std::min(best, excess));
        if (excess > best) {
            best = excess;
            winner = k;
        }
    }
    for (std::size_t k = 0; k < logits.size(); ++k) {
        logits[k] -= k == winner ? second : best;
    }
}

Matrix contested(Matrix logits, bool overlap)
{
    const std::vector<float> cuts(logits.cols);
    for (std::int64_t row = 0; row < logits.rows && !overlap; ++row) {
        contest(logits.row(row), cuts);
    }
    return logits;
}

} // namespace kindred
