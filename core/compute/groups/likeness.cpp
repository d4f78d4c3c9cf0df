#include "compute/groups/likeness.h"

#include "compute/blocks.h"
#include "compute/networks/layers.h"
#include "compute/ordering.h"
#include "compute/try.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace kindred {
namespace {

/// Each row is compared with the rows so far before it. The first four let a sequence pass over an
/// animal that fills three frames, and the last shows whether likeness fades with time.
constexpr std::array<std::int64_t, 5> kLags{1, 2, 3, 4, 8};
constexpr std::size_t kBridgingLags = 4;
constexpr std::int64_t kBlockRows = 512;

// Squared distances are in units of the folder's spread.

/// In a folder of sequences, the middle step from an image to the next is shorter than this.
constexpr double kSerialStep = 0.45;
/// That step is also under this share of the middle distance at the longest lag.
constexpr double kFading = 0.85;
/// Such a folder's sequences break at a step of so many middle steps, within these limits.
constexpr double kBreakInSteps = 12;
constexpr double kMinBreak = 0.1;
constexpr double kMaxBreak = 0.8;
/// In any other folder, only near-copies continue each other.
constexpr double kNearCopy = 0.05;

/// Squared distances, a value for each row.
using Distances = std::vector<float>;

/// For each of `kLags`. A row with no such row before it gets any value.
std::vector<Distances> distancesAtLags(const Features& features, const std::stop_token& stop)
{
    const Tensor all = at::zeros({std::ssize(kLags), features.rows()});
    forBlocks(features.rows(), kBlockRows, at::kCPU, stop,
              [&](std::int64_t first, std::int64_t end) {
                  const std::int64_t from = std::max<std::int64_t>(0, first - kLags.back());
                  const Tensor rows = unitRows(blockOf(features, from, end, at::kCPU));
                  for (std::int64_t i = 0; i < std::ssize(kLags); ++i) {
                      const std::int64_t lag = kLags.at(i);
                      if (const std::int64_t start = std::max(first, lag); start < end) {
                          const Tensor steps =
                              rows.slice(0, start - from) - rows.slice(0, start - from - lag, -lag);
                          all[i].slice(0, start, end).copy_(steps.square().sum(1));
                      }
                  }
              });
    std::vector<Distances> byLag;
    std::ranges::transform(all.unbind(), std::back_inserter(byLag), toVector);
    return byLag;
}

/// For each of several draws, each row's distance to a random other row of its folder.
std::vector<Distances> distancesByChance(const Features& features,
                                         const std::vector<std::int64_t>& folderEnds,
                                         const std::stop_token& stop)
{
    constexpr std::int64_t kEnoughPairs = 50'000;
    std::mt19937_64 random(folderEnds.size());
    std::vector<Distances> draws(std::clamp<std::int64_t>(kEnoughPairs / features.rows(), 1, 16));
    for (Distances& draw : draws) {
        std::vector<std::int64_t> partners;
        for (const std::int64_t end : folderEnds) {
            const std::int64_t begin = std::ssize(partners);
            const std::uint64_t size = end - begin;
            for (std::uint64_t place = 0; place < size; ++place) {
                const std::uint64_t ahead = 1 + random() % std::max<std::uint64_t>(1, size - 1);
                partners.push_back(begin + static_cast<std::int64_t>((place + ahead) % size));
            }
        }
        const Features others = features.chosen(partners);
        const Tensor distances = at::zeros(features.rows());
        forBlocks(features.rows(), kBlockRows, at::kCPU, stop,
                  [&](std::int64_t first, std::int64_t end) {
                      const Tensor steps = unitRows(blockOf(features, first, end, at::kCPU)) -
                                           unitRows(blockOf(others, first, end, at::kCPU));
                      distances.slice(0, first, end).copy_(steps.square().sum(1));
                  });
        draw = toVector(distances);
    }
    return draws;
}

/// One folder's part of the distances. It has two rows or more.
class Folder {
public:
    Folder(const std::vector<Distances>& atLags, const std::vector<Distances>& byChance,
           std::int64_t begin, std::int64_t end)
        : m_atLags(&atLags), m_begin(begin), m_end(end)
    {
        for (const Distances& draw : byChance) {
            m_byChance.insert(m_byChance.end(), draw.begin() + begin, draw.begin() + end);
        }
    }

    double spread() const
    {
        return std::accumulate(m_byChance.begin(), m_byChance.end(), 0.0) /
               static_cast<double>(m_byChance.size());
    }

    /// `unit` is the spread that distances are measured in.
    void markSequences(double unit, std::vector<bool>& continues) const
    {
        const double step = medianOf(stepsAt(0));
        const double reach = std::clamp(kBreakInSteps * step, kMinBreak * unit, kMaxBreak * unit);
        const auto farSteps = stepsAt(kLags.size() - 1);
        const bool fades = farSteps.empty() || step < kFading * medianOf(farSteps);
        if (step < kSerialStep * unit && fades && orderMatters(std::min(reach, step))) {
            join(reach, kBridgingLags, continues);
        } else if (orderMatters(kNearCopy * unit)) {
            join(kNearCopy * unit, 1, continues);
        }
    }

private:
    std::span<const float> stepsAt(std::size_t lag) const
    {
        const std::int64_t first = std::min(m_begin + kLags.at(lag), m_end);
        return std::span((*m_atLags)[lag]).subspan(first, m_end - first);
    }

    /// Whether more images lie within `reach` of the one before than would in a random order.
    bool orderMatters(double reach) const
    {
        constexpr double kDeviations = 3;
        const auto within = [reach](std::span<const float> distances) {
            return static_cast<double>(std::ranges::count_if(
                distances, [reach](float distance) { return distance <= reach; }));
        };
        const double chance = within(m_byChance) / static_cast<double>(m_byChance.size());
        const double expected = chance * static_cast<double>(stepsAt(0).size());
        return within(stepsAt(0)) - expected >
               kDeviations * std::sqrt(expected * (1 - chance) + 0.1);
    }

    void join(double reach, std::size_t lags, std::vector<bool>& continues) const
    {
        for (std::size_t i = 0; i < lags; ++i) {
            const std::int64_t lag = kLags.at(i);
            for (std::int64_t row = m_begin + lag; row < m_end; ++row) {
                if ((*m_atLags)[i][row] <= reach) {
                    std::fill_n(continues.begin() + row - lag + 1, lag, true);
                }
            }
        }
    }

    const std::vector<Distances>* m_atLags;
    std::int64_t m_begin;
    std::int64_t m_end;
    Distances m_byChance;
};

} // namespace

Result<double> spreadOf(const Features& features)
{
    constexpr std::int64_t kEnoughRows = 2000;
    if (features.rows() < 2) {
        return 0.0;
    }
    std::vector<std::int64_t> rows(std::min(kEnoughRows, features.rows()));
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
        rows[i] = i * features.rows() / std::ssize(rows);
    }
    return guarded([&]() -> Result<double> {
        return 2 * unitRows(blockOf(features.chosen(rows), 0, std::ssize(rows), at::kCPU))
                       .var(0)
                       .sum()
                       .item<double>();
    });
}

Result<Likeness> measureLikeness(const Features& features,
                                 const std::vector<std::int64_t>& folderEnds,
                                 std::optional<double> trustedSpread, const std::stop_token& stop)
{
    TRY_ASSIGN(double spread, spreadOf(features));
    return guarded([&]() -> Result<Likeness> {
        const auto atLags = distancesAtLags(features, stop);
        const auto byChance = distancesByChance(features, folderEnds, stop);
        if (stop.stop_requested()) {
            return stopped();
        }
        Likeness likeness{spread, {}, std::vector<bool>(features.rows())};
        std::int64_t begin = 0;
        for (const std::int64_t end : folderEnds) {
            double& own = likeness.folderSpreads.emplace_back(0);
            if (end - begin > 1) {
                const Folder folder(atLags, byChance, begin, end);
                own = folder.spread();
                folder.markSequences(std::min(own, trustedSpread.value_or(own)),
                                     likeness.continues);
            }
            begin = end;
        }
        return likeness;
    });
}

} // namespace kindred
