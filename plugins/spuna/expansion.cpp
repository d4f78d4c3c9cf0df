#include "spuna/expansion.h"

#include <algorithm>
#include <numeric>

namespace kindred::spuna {
namespace {

/// Enough for the ROC, at little cost beside the pool.
constexpr std::int64_t kMaxHeldOut = 500;

std::int64_t queriesFor(const Problem& problem)
{
    const std::int64_t picks = problem.positives->rows;
    return problem.pool->rows() + (picks < kMinPicksToHoldOut ? 0 : std::min(picks, kMaxHeldOut));
}

} // namespace

Expansion::Expansion(const Problem& problem, const Tensor& points, std::int64_t k,
                     std::stop_token stop)
    : m_problem(&problem), m_stop(std::move(stop)),
      m_positives(points, queriesFor(problem), k, problem.search),
      m_negatives(points, queriesFor(problem), k, problem.search),
      m_sides(problem.pool->rows(), Label::None)
{
    for (const auto& [row, pick] : problem.picksInPool) {
        m_sides[row] = Label::Positive;
    }
}

bool Expansion::start()
{
    std::vector<std::int64_t> rows(m_problem->positives->rows);
    std::ranges::iota(rows, m_problem->pool->rows());
    return m_positives.add(rows, m_stop);
}

bool Expansion::correct(int step)
{
    std::map<Label, std::vector<std::int64_t>> moving;
    std::vector<std::int64_t> leaving;
    for (const Correction& correction : m_problem->steering.corrections) {
        const Label side = m_sides[correction.row];
        if (correction.fromStep > m_corrected && correction.fromStep <= step &&
            side != correction.label) {
            moving[correction.label].push_back(correction.row);
            leaving.push_back(correction.row);
        }
    }
    m_corrected = step;
    return m_positives.remove(leaving, m_stop) && m_negatives.remove(leaving, m_stop) &&
           std::ranges::all_of(moving, [this](const auto& entry) {
               return enter(entry.second, entry.first, false);
           });
}

bool Expansion::grow(const Tensor& likeness, Sizes more, bool seeds)
{
    std::vector<std::int64_t> order = toIndices(likeness.argsort(true, 0, false));
    std::erase_if(order, [this](std::int64_t row) { return m_sides[row] != Label::None; });
    // Where both would want the last free images, they share them in proportion.
    const std::int64_t wanted = more.positive + more.negative;
    if (wanted > std::ssize(order)) {
        more.negative = (more.negative * std::ssize(order) + wanted - 1) / wanted;
        more.positive = std::ssize(order) - more.negative;
    }
    return enter({order.begin(), order.begin() + more.negative}, Label::Negative, !seeds) &&
           enter({order.rbegin(), order.rbegin() + more.positive}, Label::Positive, !seeds);
}

bool Expansion::enter(const std::vector<std::int64_t>& rows, Label side, bool withParents)
{
    Bank& bank = side == Label::Positive ? m_positives : m_negatives;
    const std::int64_t size = std::ssize(m_sides);
    const std::vector<std::int64_t> nearest = bank.nearestMembers();
    for (const std::int64_t row : rows) {
        const std::int64_t parent = withParents ? nearest[row] : -1;
        m_sides[row] = side;
        m_joins.push_back(
            {row, side, parent < size ? parent : -1, parent < size ? -1 : parent - size});
    }
    return side == Label::Vetoed || bank.add(rows, m_stop);
}

Sizes Expansion::sizes() const
{
    return {std::ranges::count(m_sides, Label::Positive),
            std::ranges::count(m_sides, Label::Negative)};
}

} // namespace kindred::spuna
