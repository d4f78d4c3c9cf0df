#pragma once

// The words for the values of enums in projects and in JSON, in the order of those values.

namespace kindred {

constexpr auto kPriorSources =
    std::to_array<const char*>({"given", "estimated", "assumed", "sampled"});
constexpr auto kEndings = std::to_array<const char*>({"finished", "stopped", "collapsed", "nan"});
constexpr auto kDetailOutcomes =
    std::to_array<const char*>({"whole", "patches", "small_pictures", "large_pool", "no_gain"});
constexpr auto kTasks = std::to_array<const char*>({"drift", "find"});
constexpr auto kAnswers = std::to_array<const char*>({"no_drift", "drift", "too_few"});
constexpr auto kCauses = std::to_array<const char*>({"test", "outlying", "frozen", "blank"});
constexpr auto kFindings = std::to_array<const char*>({"found", "nothing_in_common", "absent"});

} // namespace kindred
