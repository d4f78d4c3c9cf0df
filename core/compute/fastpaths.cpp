#include "compute/fastpaths.h"

#include <array>
#include <atomic>
#include <utility>

namespace kindred {
namespace {

std::atomic<bool>& isOff(FastPath path)
{
    static std::array<std::atomic<bool>, std::to_underlying(FastPath::CellSearch) + 1> off{};
    return off.at(std::to_underlying(path));
}

} // namespace

bool usesFastPath(FastPath path)
{
    return !isOff(path);
}

void useFastPath(FastPath path, bool use)
{
    isOff(path) = !use;
}

} // namespace kindred
