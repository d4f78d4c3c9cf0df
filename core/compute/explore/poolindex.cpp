#include "compute/explore/poolindex.h"

#include "compute/neighbors/bursts.h"
#include "compute/training/featurespace.h"

namespace kindred {

Result<PoolIndex> PoolIndex::create(Matrix features, int parts, Device device,
                                    const std::stop_token& stop)
{
    constexpr std::int64_t kGraphNeighbors = 15;
    return guarded([&]() -> Result<PoolIndex> {
        const std::int64_t k = neighborhoodOf(features.rows);
        auto space = FeatureSpace::create(features, parts, device, stop);
        if (!space || !space->keepNeighbors(k, stop)) {
            return stopped();
        }
        const Nearest near = *space->neighbors(std::min(k, kGraphNeighbors), stop);
        return PoolIndex{std::make_shared<Matrix>(std::move(features)),
                         std::make_shared<FeatureSpace>(*space),
                         toMatrix(space->compressedPool()),
                         {toMatrix(near.distances), toIndices(near.indices)},
                         burstsFrom(*space->neighbors(k, stop), kNearCopyDistance)};
    });
}

Result<Matrix> PoolIndex::pointsOf(const Matrix& others) const
{
    return guarded([&]() -> Result<Matrix> {
        return toMatrix(space->compress(space->forPositives(others).positives()));
    });
}

} // namespace kindred
