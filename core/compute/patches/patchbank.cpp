#include "compute/patches/patchbank.h"

#include "compute/networks/layers.h"
#include "compute/training/sampler.h"
#include "compute/try.h"

#include <numeric>

namespace kindred {
namespace {

/// Each fold of the reference gives its own part of the bank, and is measured against the others'.
constexpr int kBankFolds = 5;
constexpr std::int64_t kBankRows = 2560;
constexpr std::int64_t kCandidatesInFold = 16'000;
/// A random projection to so many dimensions keeps distances well enough, at a third of the cost.
constexpr std::int64_t kBankWidth = 256;
/// Fewer still serve to choose the bank.
constexpr std::int64_t kChoosingWidth = 64;
constexpr int kOddestPatches = 3;

/// [outputs, width], with orthonormal rows.
Tensor randomProjection(std::int64_t width)
{
    Sampler sampler(0, at::kCPU);
    return std::get<0>(at::linalg_qr(sampler.noise({width, std::min(width, kBankWidth)}, 1))).t();
}

/// Adds the point that is farthest from all so far, `count` times over. So rare patches of sound
/// images are in the bank, and common ones take little room.
Tensor farthestPoints(const Tensor& points, std::int64_t count)
{
    const Tensor narrow = points.slice(1, 0, kChoosingWidth).contiguous();
    const Tensor squares = narrow.square().sum(1);
    Tensor nearest = at::full_like(squares, INFINITY);
    std::vector<std::int64_t> chosen{0};
    while (std::ssize(chosen) < count) {
        const std::int64_t last = chosen.back();
        nearest =
            at::minimum(nearest, at::addmv(squares + squares[last], narrow, narrow[last], 1, -2));
        chosen.push_back(nearest.argmax().item<std::int64_t>());
    }
    return points.index_select(0, at::tensor(chosen));
}

/// The rows of each fold. A group stays together, unless it is the only one.
std::vector<std::vector<std::int64_t>> bankFolds(const GroupIds& groups, std::int64_t rows)
{
    const GroupIds units = numberGroups(countGroups(groups, rows) > 1 ? groups : GroupIds(), rows);
    std::vector<std::vector<std::int64_t>> folds(std::min(kBankFolds, std::ranges::max(units) + 1));
    for (std::int64_t row = 0; row < rows; ++row) {
        folds[units[row] % folds.size()].push_back(row);
    }
    return folds;
}

} // namespace

Result<PatchModel> fitPatchBank(const Bags& reference, const GroupIds& groups, Device device,
                                const std::stop_token& stop)
{
    return guarded([&]() -> Result<PatchModel> {
        const auto folds = bankFolds(groups, reference.rows());
        if (folds.size() < 2) {
            return PatchModel();
        }
        const Tensor projection = randomProjection(reference[0].shape.width);
        const auto modelOf = [&](const std::vector<Tensor>& banks) {
            return PatchModel{{linearLayer(projection, projection.new_zeros(projection.size(0))),
                               distancesLayer({at::cat(banks)}, 1)},
                              kOddestPatches};
        };
        std::vector<Tensor> banks(folds.size());
        inParallel(std::ssize(folds), [&](std::int64_t fold) {
            const Bags bags = reference.chosen(folds[fold]);
            const Matrix candidates =
                bags.sample(std::min(kCandidatesInFold, 2 * bags.rows() * bags[0].size()));
            banks[fold] =
                farthestPoints(viewOf(candidates).mm(projection.t()),
                               std::min(candidates.rows / 2, kBankRows / std::ssize(folds)));
        });
        const Tensor own = at::empty(reference.rows());
        for (std::ptrdiff_t fold = 0; fold < std::ssize(folds); ++fold) {
            std::vector<Tensor> others = banks;
            others.erase(others.begin() + fold);
            TRY_ASSIGN(const BagHeats found,
                       heatsOf(modelOf(others), reference.chosen(folds[fold]), device, stop));
            own.index_copy_(0, at::tensor(folds[fold]), at::tensor(found.heats));
        }
        // The median image of the reference is cold, and twice the way to its odd ones is hot.
        const Tensor usual = own.median();
        const Tensor span = (2 * (own.quantile(0.95) - usual)).clamp_min(1e-3);
        PatchModel model = modelOf(banks);
        model.layers.push_back(linearLayer((1 / span).view(1), -usual / span));
        model.ofReference = toMatrix((own - usual) / span);
        return model;
    });
}

} // namespace kindred
