#include "compute/patches/patchanchors.h"

#include "compute/blocks.h"
#include "compute/networks/layers.h"

namespace kindred {
namespace {

/// A pick stands for the mean of so many patches, which it chooses anew in each of a few rounds.
constexpr std::int64_t kPatchesOfPick = 16;
constexpr int kLocatingRounds = 3;
constexpr std::int64_t kWhiteningPatches = 20'000;
/// In mean eigenvalues.
constexpr double kWhiteningRidge = 1;
constexpr std::int64_t kMaxFrames = 12;
/// The most of the negatives' mean that is taken from the picks'.
constexpr double kNegativesWeight = 0.5;

Tensor sumLearned(const Tensor& rows, const Tensor& learns)
{
    return (rows * learns.t().unsqueeze(2)).sum(1);
}

} // namespace

PatchSpace::PatchSpace(const Bags& pool)
{
    const Matrix sample = pool.sample(std::min(kWhiteningPatches, pool.rows() * pool[0].size()));
    m_mean = viewOf(sample).mean(0);
    const auto [variances, axes] = at::linalg_eigh(scatterOf(viewOf(sample), m_mean) / sample.rows);
    m_whitening =
        axes / (variances.clamp_min(0) + kWhiteningRidge * variances.mean() + 1e-12).sqrt();
}

std::vector<const Bag*> framesNear(const TrainingInput& input, std::int64_t row)
{
    std::vector<std::int64_t> mates;
    for (std::int64_t other = 0; other < std::ssize(input.poolGroups); ++other) {
        if (other != row && input.poolGroups[other] == input.poolGroups[row]) {
            mates.push_back(other);
        }
    }
    if (mates.empty()) {
        return {};
    }
    const Tensor own = unitRows(blockOf(input.pool, row, row + 1, at::kCPU))[0];
    const Tensor likeness = *mapRows(input.pool.chosen(mates), at::kCPU,
                                     [&](const Tensor& block) { return unitRows(block).mv(own); });
    std::vector<const Bag*> frames;
    for (const std::int64_t mate :
         toIndices(std::get<1>(likeness.topk(std::min(kMaxFrames, std::ssize(mates)))))) {
        frames.push_back(&input.patches->pool[mates[mate]]);
    }
    return frames;
}

Tensor bestOfEach(const PatchSpace& space, const std::vector<Part>& parts, const Tensor& directions,
                  std::int64_t count)
{
    const Tensor each = space.unwhitened(directions).expand({-1, std::ssize(parts), -1});
    const Tensor means = at::empty(each.sizes());
    inParallel(std::ssize(parts), [&](std::int64_t i) {
        means.select(1, i).copy_(parts[i].meanOfBest(each.select(1, i), count));
    });
    return space.whitened(means);
}

Tensor locatePicks(const PatchSpace& space, const std::vector<Part>& parts, const Tensor& learns)
{
    std::vector<Tensor> means(parts.size());
    inParallel(std::ssize(parts), [&](std::int64_t i) { means[i] = parts[i].mean(); });
    Tensor located = space.whitened(at::stack(means)).expand({learns.size(1), -1, -1});
    for (int round = 0; round < kLocatingRounds; ++round) {
        // A lone pick has only itself to go by.
        const Tensor others = parts.size() == 1 ? located
                                                : sumLearned(located, learns).unsqueeze(1) -
                                                      located * learns.t().unsqueeze(2);
        located = bestOfEach(space, parts, others, kPatchesOfPick);
    }
    return located;
}

Tensor meanOfPicks(const Tensor& rows, const Tensor& learns)
{
    return sumLearned(rows, learns) / learns.sum(0).clamp_min(1e-6).unsqueeze(1);
}

Tensor pullOfNegatives(const Tensor& rows, const Tensor& learns)
{
    // A few negatives count for less than many.
    return kNegativesWeight * sumLearned(rows, learns) / (learns.sum(0).unsqueeze(1) + 3);
}

Tensor heatsAlong(const Tensor& directions, const Bags& bags, const std::stop_token& stop,
                  std::span<Spot> peaks)
{
    constexpr std::int64_t kBlock = 64;
    const Matrix rows = toMatrix(directions);
    Matrix heats = Matrix::zeros(bags.rows(), rows.rows);
    forBlocks(bags.rows(), kBlock, at::kCPU, stop, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t row = first; row < end; ++row) {
            const Matrix products = bags[row].project(rows);
            for (std::int64_t head = 0; head < rows.rows; ++head) {
                heats.row(row)[head] = meanOfHighest(products.row(head), kHottestPatches);
            }
            if (!peaks.empty()) {
                peaks[row] = peakOf(bags[row], products.row(0));
            }
        }
    });
    return viewOf(heats).clone();
}

} // namespace kindred
