#include "compute/drift/comparison.h"

#include "compute/drift/discriminant.h"
#include "compute/drift/mixture.h"
#include "compute/networks/layers.h"

#include <array>

namespace kindred {
namespace {

constexpr int kFolds = 5;
/// The log odds that a person's mark adds to an image's being shifted, or takes from it.
constexpr double kMarkEvidence = 6;

/// Each row's fold.
Tensor foldsOf(const GroupedFeatures& set, at::Device device)
{
    return at::tensor(withoutLargeGroups(set.groups, set.features.rows()))
        .to(device)
        .remainder(kFolds);
}

/// For all of `whitened`, which holds the reference and then the pool. Empty if stopped.
std::optional<Tensor> scoreOutOfFold(const Tensor& whitened, const Tensor& referenceFolds,
                                     const Tensor& poolFolds, const Tensor& evidence,
                                     const std::stop_token& stop)
{
    const Tensor folds = at::cat({referenceFolds, poolFolds});
    Tensor scores = whitened.new_zeros(whitened.size(0));
    for (int fold = 0; fold < kFolds && !stop.stop_requested(); ++fold) {
        const Discriminant score = fitDiscriminant(
            whitened, referenceFolds.ne(fold).sum().item<std::int64_t>(), kRefinements,
            evidence.masked_select(poolFolds.ne(fold)), folds.ne(fold).nonzero().flatten());
        scores += folds.eq(fold) * score(whitened);
    }
    return stop.stop_requested() ? std::nullopt : std::optional(scores);
}

/// From out-of-fold scores.
Prior estimateShare(std::span<const float> reference, std::span<const float> pool)
{
    Prior share = priorFromBestBin(reference, pool).complement();
    if (suitsMixture(reference.size(), pool.size())) {
        const Prior fitted = fitMixture(reference, pool).share;
        share = {fitted.value, std::min(share.low, fitted.low), std::max(share.high, fitted.high),
                 share.source};
    }
    share.value = std::max(share.value, 1 / static_cast<double>(pool.size()));
    share.high = std::max(share.high, share.value);
    return share;
}

} // namespace

Result<Comparison> compare(const GroupedFeatures& pool, const GroupedFeatures& reference,
                           std::span<const Correction> marks, Device device,
                           const std::stop_token& stop)
{
    const std::array sizes{reference.features.rows(), pool.features.rows()};
    const Tensor all = at::empty({sizes[0] + sizes[1], pool.features.cols()}, torchDevice(device));
    const auto sets = all.split_with_sizes(sizes);
    const auto fill = [&] {
        fillRows(sets[0], reference.features);
        fillRows(sets[1], pool.features);
    };
    fill();
    const Model layers = standardiser(all);
    mapInPlace(all, mapOf(layers, all.device()));
    const auto evidence =
        outlierEvidence(reference.features.chosen(firstOfEachGroup(
                            withoutLargeGroups(reference.groups, sizes[0]), sizes[0])),
                        pool.features, device, stop);
    if (!evidence) {
        return stopped();
    }
    for (const Correction& mark : marks) {
        if (isAnswer(mark.label)) {
            (*evidence)[mark.row].fill_(mark.label == Label::Positive ? kMarkEvidence
                                                                      : -kMarkEvidence);
        }
    }

    // Whitening is not told which set an image is in, so every fold can share it.
    const Whitener whitener(all);
    mapInPlace(all, whitener);
    const Discriminant whole =
        whitener.unwhitened(fitDiscriminant(all, sizes[0], kRefinements, *evidence));
    const auto outOfFold = scoreOutOfFold(all, foldsOf(reference, all.device()),
                                          foldsOf(pool, all.device()), *evidence, stop);
    if (!outOfFold) {
        return stopped();
    }
    // Reading the rows again takes a moment, and a second copy would double the memory.
    fill();
    mapInPlace(all, mapOf(layers, all.device()));
    const auto scores = outOfFold->split_with_sizes(sizes);
    return Comparison{{layers, sets[1], sets[0], whole.weight, whole.bias, scores[1], scores[0]},
                      estimateShare(toVector(scores[0]), toVector(scores[1]))};
}

} // namespace kindred
