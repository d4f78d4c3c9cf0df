#pragma once

#include "compute/methods/method.h"
#include "spuna/bank.h"

namespace kindred::spuna {

/// A number for each of the two banks.
struct Sizes {
    std::int64_t positive = 0;
    std::int64_t negative = 0;
};

/// The two banks, as they take in the pool. Calls that return a bool return false if stopped.
class Expansion {
public:
    /// `points` [N + n, d] is the pool, then the positives. `problem` must outlive this.
    Expansion(const Problem& problem, const Tensor& points, std::int64_t k, std::stop_token stop);

    void setStop(std::stop_token stop) { m_stop = std::move(stop); }

    /// Puts the positives in their bank.
    bool start();
    /// Heeds the corrections that are due by `step`. An answer goes into its bank for good, and a
    /// vetoed image into neither.
    bool correct(int step);
    /// Of the free images, those with the lowest `likeness` [N] join the negatives and those with
    /// the highest the positives. Seeds have no parent.
    bool grow(const Tensor& likeness, Sizes more, bool seeds);

    const Bank& positives() const { return m_positives; }
    const Bank& negatives() const { return m_negatives; }
    /// How much of the pool each bank holds, and how much is still free.
    Sizes sizes() const;
    std::int64_t free() const { return std::ranges::count(m_sides, Label::None); }

    /// [N]: d_N - d_P.
    Tensor margins() const { return allMargins().slice(0, 0, std::ssize(m_sides)); }
    /// The same for some of the positives, each without itself. There may be none.
    Tensor heldOutMargins() const { return allMargins().slice(0, std::ssize(m_sides)); }

    /// Since the last call.
    std::vector<Join> takeJoins() { return std::exchange(m_joins, {}); }

private:
    Tensor allMargins() const { return m_negatives.meanDistances() - m_positives.meanDistances(); }
    bool enter(const std::vector<std::int64_t>& rows, Label side, bool withParents);

    const Problem* m_problem;
    std::stop_token m_stop;
    Bank m_positives;
    Bank m_negatives;
    /// For each row of the pool. A pick is positive from the start.
    std::vector<Label> m_sides;
    int m_corrected = -1;
    std::vector<Join> m_joins;
};

} // namespace kindred::spuna
