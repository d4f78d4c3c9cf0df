#pragma once

// Find from words. An image's likeness to them is the cosine of its features to their direction.

#include "compute/training/picks.h"

namespace kindred {

/// The step of a run that has words and no pick. Its logits rank as that cosine does, and are cut
/// at `prior`.
Step stepOfWords(const TrainingInput& input, double prior);

/// Adds the likeness to what a method has learned from picks. The more picks there are, the less
/// the words count.
class WordJoin {
public:
    /// `input` must outlive this. The joined logits are cut at `prior`.
    WordJoin(const TrainingInput& input, const Picks& picks, double prior);

    /// The step's model, if it has one, then gives the joined logits. Without words it does
    /// nothing.
    void join(Step& step) const;

private:
    const TrainingInput* m_input;
    double m_prior;
    std::int64_t m_fairPicks;
    std::vector<float> m_ofPool;
    std::vector<float> m_ofPicks;
};

} // namespace kindred
