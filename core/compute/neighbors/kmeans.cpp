#include "compute/neighbors/kmeans.h"

#include "compute/networks/layers.h"
#include "compute/training/sampler.h"

namespace kindred {

Tensor cosineKMeans(const Tensor& points, std::int64_t count)
{
    constexpr int kStarts = 8;
    constexpr int kIterations = 20;
    Sampler sampler(0, points.device());
    Tensor best;
    double bestFit = 0;
    for (int start = 0; start < kStarts; ++start) {
        Tensor centres =
            points.index_select(0, sampler.permutation(points.size(0)).slice(0, 0, count));
        for (int iteration = 0; iteration < kIterations; ++iteration) {
            const Tensor members = at::one_hot(points.mm(centres.t()).argmax(1), count);
            centres = unitRows(members.t().to(at::kFloat).mm(points));
        }
        const Tensor cosines = points.mm(centres.t()).amax(1);
        if (const auto fit = cosines.sum().item<double>(); start == 0 || fit > bestFit) {
            bestFit = fit;
            best = centres;
        }
    }
    return best;
}

} // namespace kindred
