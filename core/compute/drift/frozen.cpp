#include "compute/drift/frozen.h"

#include "compute/blocks.h"
#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"

#include <algorithm>
#include <numeric>

namespace kindred {
namespace {

/// Frames are the same picture within this share of the reference's close distance.
constexpr double kSamePicture = 0.25;
constexpr double kMinFiles = 4;
constexpr double kMinFrozenShare = 0.1;
/// One of so many random rows is all but sure to lie in a cluster of that share.
constexpr std::int64_t kCandidates = 64;

/// The rows near one picture.
struct Cluster {
    Tensor members;
    double files = 0;
    double share = 0;
};

/// `files` has a count for each row.
Cluster largestCluster(const Features& images, const Tensor& files, double radius)
{
    std::vector<std::int64_t> candidates(std::min(kCandidates, images.rows()));
    std::ranges::iota(candidates, 0);
    candidates.push_back(files.argmax().item<std::int64_t>());
    const Tensor centres = *mapRows(images.chosen(candidates), files.device(), unitRows);
    const Tensor near = *mapRows(images, files.device(), [&](const Tensor& block) {
        return at::cdist(unitRows(block), centres).le(radius);
    });
    const Tensor counts = near.t().to(at::kFloat).mv(files);
    const auto most = counts.max().item<double>();
    return {near.select(1, counts.argmax().item<std::int64_t>()), most,
            most / files.sum().item<double>()};
}

} // namespace

double samePictureDistance(double closeDistance)
{
    return std::max<double>(kRoundingDistance, kSamePicture * closeDistance);
}

std::vector<std::int64_t> frozenRows(const Features& pool, const std::vector<std::int64_t>& files,
                                     const Features& reference, double closeDistance, Device device)
{
    constexpr std::int64_t kEnoughOfReference = 2000;
    const at::Device where = torchDevice(device);
    const double radius = samePictureDistance(closeDistance);
    const Tensor counts =
        (files.empty() ? at::ones(pool.rows()) : at::tensor(files)).to(where, at::kFloat);
    const Cluster cluster = largestCluster(pool, counts, radius);
    // A folder that holds every picture several times over is untidy, and not frozen.
    const Tensor others = counts.masked_select(~cluster.members);
    const double usualFiles = others.numel() > 0 ? others.median().item<double>() : 1;
    if (cluster.files < kMinFiles * usualFiles || cluster.share < kMinFrozenShare) {
        return {};
    }
    const Features usual = reference.first(kEnoughOfReference);
    const Cluster ofReference = largestCluster(usual, at::ones(usual.rows(), where), radius);
    return cluster.share > 2 * ofReference.share ? toIndices(cluster.members.nonzero())
                                                 : std::vector<std::int64_t>();
}

} // namespace kindred
