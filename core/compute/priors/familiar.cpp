#include "compute/priors/familiar.h"

#include "compute/neighbors/kmeans.h"
#include "compute/networks/layers.h"

#include <algorithm>

namespace kindred {
namespace {

constexpr std::int64_t kImagesPerCentre = 20;
constexpr std::int64_t kMaxCentres = 32;
/// A centre of fewer images sits on them, and says nothing of how far their like may stray.
constexpr std::int64_t kMinMembers = 5;
/// An image is familiar up to so many times the distance of the farthest that was trained on.
constexpr double kMargin = 1.15;
/// The guard is so steep that it lowers hardly any familiar image's logit.
constexpr double kLogitAtCentre = 200;

} // namespace

Result<Model> familiarityGuard(const Features& pool, const Features& picks, int parts)
{
    if (pool.rows() < kImagesPerCentre) {
        return Model();
    }
    return guarded([&]() -> Result<Model> {
        const Model layers{{.kind = Layer::Kind::Normalize, .parts = parts},
                           {.kind = Layer::Kind::Normalize}};
        const Tensor ofPool = forward(layers, pool, Device::Cpu);
        // A model from words alone has no picks, and any image of the pool can stand in for them.
        const Tensor ofPicks =
            picks.rows() > 0 ? forward(layers, picks, Device::Cpu) : ofPool.slice(0, 0, 1);
        const Tensor directions =
            cosineKMeans(ofPool, std::min(kMaxCentres, pool.rows() / kImagesPerCentre));
        const Tensor members =
            at::one_hot(ofPool.mm(directions.t()).argmax(1), directions.size(0)).t().to(at::kFloat);
        const Tensor sizes = members.sum(1, true);
        const Tensor means = (members.mm(ofPool) / sizes).index({sizes.flatten().ge(kMinMembers)});
        const Tensor centres = at::cat({means, ofPicks.mean(0, true)});
        const double reach = std::max(
            1e-2,
            kMargin * at::cdist(at::cat({ofPool, ofPicks}), centres).amin(1).max().item<double>());
        return joined(
            layers, {distancesLayer({centres}, 1), linearLayer(at::full(1, -kLogitAtCentre / reach),
                                                               at::full({}, kLogitAtCentre))});
    });
}

} // namespace kindred
