#include "compute/drift/trail.h"

#include "compute/drift/frozen.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred {
namespace {

constexpr std::int64_t kRepeatsOfFrozen = 15;
/// A group ends once it outgrows the reference's largest, and this. An endless one would be tested
/// once.
constexpr std::int64_t kUsualBurst = 10;

double distanceBetween(std::span<const float> a, std::span<const float> b)
{
    return a.size() != b.size() ? INFINITY
                                : std::sqrt(std::transform_reduce(
                                      a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                      [](float x, float y) { return (x - y) * (x - y); }));
}

std::int64_t sizeOfLargest(const GroupIds& groups)
{
    return groups.empty()
               ? 1
               : std::llround(1 /
                              std::ranges::min(weightsWithinGroups(groups, std::ssize(groups))));
}

} // namespace

bool FolderTrail::isFrozen() const
{
    return repeats >= kRepeatsOfFrozen;
}

StreamGrouper::StreamGrouper(const Oddness& oddness, const GroupIds& referenceGroups,
                             bool bySequence)
    : m_samePicture(samePictureDistance(oddness.closeDistance())),
      m_sameSequence(bySequence ? oddness.usualDistance() : 0),
      m_largestGroup(std::max(kUsualBurst, sizeOfLargest(referenceGroups)))
{
}

void StreamGrouper::follow(const Image& image, FolderTrail& trail) const
{
    std::vector<float> unit(image.features.begin(), image.features.end());
    const auto length = static_cast<float>(
        std::sqrt(std::inner_product(unit.begin(), unit.end(), unit.begin(), 1e-24)));
    std::ranges::transform(unit, unit.begin(), [length](float value) { return value / length; });
    const double step = distanceBetween(unit, trail.last);
    const bool repeats = step <= m_samePicture;
    if (!repeats) {
        trail.picture = image.number;
        trail.repeats = 1;
    } else if (image.startsFile) {
        ++trail.repeats;
    }
    const bool related = step <= m_sameSequence || (!image.key.empty() && image.key == trail.key);
    if (!repeats && image.startsFile && (!related || trail.groupSize >= m_largestGroup)) {
        trail.group = image.number;
        trail.groupSize = 0;
    }
    ++trail.groupSize;
    trail.last = std::move(unit);
    trail.key = image.key;
}

} // namespace kindred
