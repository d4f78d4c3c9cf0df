#include "compute/sort/clusters.h"

#include "compute/neighbors/kmeans.h"

namespace kindred {
namespace {

constexpr std::int64_t kMaxClusters = 8;
constexpr std::int64_t kMinClusterSize = 8;
constexpr std::int64_t kMaxClustered = 2000;
constexpr std::int64_t kMembersKept = 200;

} // namespace

std::vector<Cluster> clustersOfNone(const SortSpace& space, const Matrix& logits)
{
    const Tensor& examples = space.exampleRows();
    const Tensor isNone = viewOf(logits).slice(0, 0, space.sampleSize()).amax(1).lt(0);
    isNone.index_fill_(0, examples.masked_select(examples.lt(space.sampleSize())), false);
    const Tensor rows = isNone.nonzero().flatten();
    if (rows.size(0) < kMinClusterSize) {
        return {};
    }
    const Tensor points = space.features().compressedPool().cpu().index_select(0, rows);
    const auto count =
        std::clamp<std::int64_t>(rows.size(0) / (3 * kMinClusterSize), 1, kMaxClusters);
    const Tensor centers = cosineKMeans(points.slice(0, 0, kMaxClustered), count);
    const auto [likeness, nearest] = points.mm(centers.t()).max(1);

    std::vector<Cluster> clusters;
    for (std::int64_t center = 0; center < count; ++center) {
        const Tensor members = nearest.eq(center).nonzero().flatten();
        if (members.size(0) >= kMinClusterSize) {
            const Tensor typical =
                std::get<1>(likeness.take(members).topk(std::min(kMembersKept, members.size(0))));
            clusters.push_back({members.size(0), toIndices(rows.take(members.take(typical)))});
        }
    }
    std::ranges::stable_sort(clusters, std::greater(), &Cluster::size);
    return clusters;
}

} // namespace kindred
