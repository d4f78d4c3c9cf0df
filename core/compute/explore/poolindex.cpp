#include "compute/explore/poolindex.h"

#include "compute/networks/layers.h"
#include "compute/training/featurespace.h"
#include "compute/training/train.h"

namespace kindred {
namespace {

Matrix pointsOfAll(const FeatureSpace& space, const Features& features, const std::stop_token& stop)
{
    const at::Device device = space.pool().device();
    const RowMap inSpace = mapOf(space.layers(), device);
    const std::int64_t axes = space.compressedPool().size(1);
    Matrix points = Matrix::zeros(features.rows(), axes);
    forBlocks(points.rows, 256, device, stop, [&](std::int64_t first, std::int64_t end) {
        at::from_blob(points.row(first).data(), {end - first, axes}, at::kFloat)
            .copy_(space.compress(inSpace(blockOf(features, first, end, device))));
    });
    return points;
}

} // namespace

Result<PoolIndex> PoolIndex::create(const Features& features, int parts, Device device,
                                    const std::stop_token& stop)
{
    constexpr std::int64_t kGraphNeighbors = 15;
    return guarded([&]() -> Result<PoolIndex> {
        const std::int64_t k = std::clamp<std::int64_t>(features.rows() / 2, 1, kGraphNeighbors);
        const Search search = searchFor(features.rows(), device);
        auto space = FeatureSpace::create(features.first(kMaxLearned), parts, device, stop);
        if (!space || !space->keepNeighbors(k, stop, search)) {
            return stopped();
        }
        const Nearest near = *space->neighbors(k, stop);
        PoolIndex index{features,
                        std::make_shared<FeatureSpace>(*space),
                        {},
                        {toMatrix(near.distances), toIndices(near.indices)},
                        toMatrix(space->axes()),
                        toMatrix(space->variances())};
        index.points = features.rows() <= kMaxLearned ? toMatrix(space->compressedPool())
                                                      : pointsOfAll(*space, features, stop);
        if (stop.stop_requested()) {
            return stopped();
        }
        return index;
    });
}

Result<PoolIndex> PoolIndex::restore(PoolIndex stored, int parts, Device device,
                                     const std::stop_token& stop)
{
    return guarded([&]() -> Result<PoolIndex> {
        const auto onDevice = [&](const Matrix& matrix) {
            return viewOf(matrix).to(torchDevice(device), at::kFloat, false, true);
        };
        const Tensor distances = onDevice(stored.graph.distances);
        // LibTorch's eigenvectors lie column by column, and products round differently otherwise.
        const Tensor axes = onDevice(stored.axes).t().contiguous().t();
        const auto space = FeatureSpace::restore(
            stored.features.first(kMaxLearned), parts, device, axes, onDevice(stored.variances),
            {distances, indexTensor(stored.graph.indices, distances).view_as(distances)}, stop);
        if (!space) {
            return stopped();
        }
        stored.space = std::make_shared<FeatureSpace>(*space);
        return std::move(stored);
    });
}

void PoolIndex::lighten()
{
    space = std::make_shared<FeatureSpace>(space->withoutPool());
}

Result<Matrix> PoolIndex::pointsOf(const Matrix& others) const
{
    return guarded([&]() -> Result<Matrix> {
        return toMatrix(space->compress(space->forPositives(others).positives()));
    });
}

} // namespace kindred
