#pragma once

#include <cstdint>
#include <vector>

#include <deque>
#include <optional>

namespace kindred {

/// All that a `ChangeTest` remembers of a stream. Its size does not grow with the stream.
struct ChangeState {
    /// One guess at how the stream may have changed.
    struct Bet {
        /// Shiryaev and Roberts's statistic.
        double evidence = 0;
        /// Page's CUSUM of log odds, and the image at which it last rose from 0.
        double cusum = 0;
        std::int64_t began = 0;
    };
    struct Tested {
        std::int64_t image = 0;
        int measure = 0;
        int bin = 0;
    };
    struct Alarm {
        /// Whether the rule for outlying images raised it, and not the test.
        bool outlying = false;
        std::int64_t began = 0;
        /// The bet that fits the change best, and the log odds for it that are left.
        int bet = 0;
        double margin = 0;
    };

    /// For each measure, how many groups had each value: the reference's, and the stream's outside
    /// its alarms.
    std::vector<std::vector<double>> counts{};
    /// Measure by measure.
    std::vector<Bet> bets{};
    /// The latest of those from the stream, which an alarm takes out of `counts` again.
    std::deque<Tested> recent{};
    /// For each of the latest files, its image's number if that was outlying, and else 0.
    std::deque<std::int64_t> outlying{};
    std::optional<Alarm> alarm{};
};

/// A sequential test of whether a stream's images have become odder than its reference, by one
/// measure or more. Each group has a conformal p-value among all earlier ones, and several bets on
/// small p-values are summed over every time at which a change could have begun.
/// docs/methods/watch.md has the steps.
class ChangeTest {
public:
    /// A number that is higher for a changed image, as the reference's images have it. Those of one
    /// group share a weight of 1.
    struct Measure {
        std::vector<float> usual;
        std::vector<float> weights;
    };
    struct Observation {
        /// Its place in the stream, from 1.
        std::int64_t image = 0;
        /// Its value of each measure. Any further ones are not read.
        std::vector<float> values{};
        /// Only the first image of a group is tested.
        bool startsGroup = true;
        /// Empty for an image that is not the first of its file.
        std::optional<bool> outlying = false;
    };
    enum class Outcome : std::uint8_t { Nothing, Alarm, Recovery };

    /// If nothing changes, at least `imagesPerFalseAlarm` images pass between two alarms on
    /// average.
    ChangeTest(const std::vector<Measure>& measures, double imagesPerFalseAlarm);

    const ChangeState& start() const { return m_start; }
    /// Whether a state that was stored could have come from this test.
    bool accepts(const ChangeState& state) const;
    Outcome observe(const Observation& observation, ChangeState& state) const;
    /// It raises an alarm on reaching `imagesPerFalseAlarm`. The alarm ends when it is back at 1.
    static double evidenceIn(const ChangeState& state);

private:
    struct Scale {
        double median = 0;
        double spread = 1;

        int binOf(float value) const;
    };

    void placeBets(const Observation& observation, ChangeState& state) const;
    Outcome raise(ChangeState::Alarm alarm, ChangeState& state) const;

    double m_threshold;
    std::vector<Scale> m_scales;
    ChangeState m_start;
};

} // namespace kindred
