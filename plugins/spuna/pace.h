#pragma once

#include "spuna/expansion.h"

namespace kindred::spuna {

/// How many images each bank takes in each round. Round 0 is the seeds.
class Pace {
public:
    Pace(const Problem& problem, const Options& options);

    /// What to add in `round`, when the banks hold `held`. In the guided recipe a bank waits at its
    /// target, until both are there and a person asks for more.
    Sizes next(int round, Sizes held) const;
    /// Whether the guided recipe's banks hold their share of the pool.
    bool reached(Sizes held) const;
    /// The round by which that should be so, or else by which the pool is used up.
    int expectedRounds() const;

    /// The positive share of the pool that banks of these sizes stand for. It is the prior where
    /// the run reached its target, and follows a person who stopped it sooner or later.
    double positiveShare(Sizes held) const;

private:
    const Problem* m_problem;
    bool m_guided;
    Sizes m_target;
    Sizes m_seeds;
    Sizes m_step;
};

} // namespace kindred::spuna
