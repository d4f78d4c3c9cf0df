#pragma once

#include "compute/device.h"

namespace kindred {

/// How neighbors are found. An approximate search misses some of the nearest, and gives the next
/// nearest in their place.
enum class Search : std::uint8_t { Exact, Approximate };

/// Past this many images, exact search takes most of a run's time on a CPU.
constexpr std::int64_t kMaxSearchedExactly = 20'000;

/// Approximate past that size, on a CPU, where FAISS is built in.
Search searchFor(std::int64_t images, Device device);

} // namespace kindred
