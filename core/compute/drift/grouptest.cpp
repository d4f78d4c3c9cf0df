#include "compute/drift/grouptest.h"

#include "compute/drift/discriminant.h"
#include "compute/drift/verdict.h"
#include "compute/networks/layers.h"
#include "compute/training/sampler.h"

#include <array>

namespace kindred {
namespace {

constexpr std::size_t kOrders = 1000;
/// Past this many groups in a set, the tests on halves are the stronger ones anyway.
constexpr std::int64_t kMaxShuffled = 2000;
constexpr std::int64_t kMaxRowsShuffled = 20'000;
/// With fewer groups than this in a set, half of it is too little to learn from.
constexpr std::int64_t kMinToSplit = 50;
/// The shares of the oddest images that the three statistics look at.
constexpr std::array kTails{1.0F, 0.25F, 0.06F};

/// The rows of one set that enter the shuffles.
struct Shuffled {
    Tensor rows;
    Tensor oddness;
    Tensor groups;
    /// Each group's add up to 1.
    Tensor weights;
    std::int64_t groupCount = 0;
};

Shuffled shuffledPart(const TestedSet& set, at::Device device)
{
    std::vector<std::int64_t> rows;
    GroupIds groups;
    std::vector<float> oddness;
    for (std::int64_t row = 0; row < std::min(std::ssize(set.oddness), kMaxRowsShuffled); ++row) {
        if (set.images.groups[row] < kMaxShuffled) {
            rows.push_back(row);
            groups.push_back(set.images.groups[row]);
            oddness.push_back(set.oddness[row]);
        }
    }
    return {*mapRows(set.images.features.chosen(rows), device, std::identity()),
            at::tensor(oddness).to(device), at::tensor(groups).to(device, at::kLong),
            at::tensor(weightsWithinGroups(groups, std::ssize(rows))).to(device),
            countGroups(groups, std::ssize(rows))};
}

/// [images, tails]: how deep each image lies within each tail of all the images' oddness.
Tensor depthInTails(const Tensor& oddness, const Tensor& weights)
{
    const auto [ascending, order] = oddness.sort();
    const Tensor asOdd =
        weights.take(order).flip(0).cumsum(0).flip(0).take(at::searchsorted(ascending, oddness));
    const Tensor tails =
        at::tensor(at::ArrayRef<float>(kTails)).to(oddness.device()) * weights.sum();
    return (tails / asOdd.unsqueeze(1)).log().clamp_min(0);
}

double shuffleTest(const Shuffled& reference, const Shuffled& pool)
{
    const std::int64_t count = reference.groupCount + pool.groupCount;
    const Tensor groups = at::cat({reference.groups, pool.groups + reference.groupCount});
    const Tensor weights = at::cat({reference.weights, pool.weights});
    const auto meanOfEachGroup = [&](const Tensor& values) {
        return values.new_zeros({count, values.size(1)})
            .index_add_(0, groups, values * weights.unsqueeze(1));
    };
    const Tensor depths =
        meanOfEachGroup(depthInTails(at::cat({reference.oddness, pool.oddness}), weights));
    const Tensor rows = at::cat({reference.rows, pool.rows});
    const Tensor means = meanOfEachGroup(forward(standardiser(rows), rows));
    const Tensor whitened = Whitener(means)(means);

    const auto evenly = [&](const Shuffled& set) {
        return weights.new_ones(set.groupCount) / set.groupCount;
    };
    std::vector<Tensor> orders{at::cat({-evenly(reference), evenly(pool)})};
    Sampler sampler(0, weights.device());
    while (orders.size() < kOrders) {
        orders.push_back(orders.front().take(sampler.permutation(count)));
    }
    const Tensor contrasts = at::stack(orders);
    // A group's product with itself says nothing of a difference, and is taken out.
    const Tensor apart =
        contrasts.mm(whitened).square().sum(1) - contrasts.square().mv(whitened.square().sum(1));
    return combinedPValue(at::cat({contrasts.mm(depths), apart.unsqueeze(1)}, 1));
}

/// The halves of a set: one to learn from, and one to test on.
Tensor half(const Tensor& rows, int which)
{
    return rows.slice(0, which, rows.size(0), 2);
}

/// Out-of-fold scores depend on each other, so the test has a half to itself.
double discriminantTest(const Tensor& reference, const Tensor& pool)
{
    const Tensor learned = at::cat({half(reference, 0), half(pool, 0)});
    const Whitener whitener(learned);
    mapInPlace(learned, whitener);
    const Discriminant score =
        whitener.unwhitened(fitDiscriminant(learned, half(reference, 0).size(0)));
    return driftPValue(toVector(score(half(reference, 1))), toVector(score(half(pool, 1))));
}

/// Whether the pool holds more than its share of the images that lie farthest from one half of the
/// reference. It learns nothing from the pool, so all of that is tested.
double outlierTest(const Tensor& reference, const Tensor& pool)
{
    const Whitener whitener(half(reference, 0).contiguous());
    const auto closeness = [&](const Tensor& rows) {
        return toVector(
            mapRows(rows, [&](const Tensor& block) { return -whitener(block).square().sum(1); }));
    };
    return tailPValue(closeness(half(reference, 1)), closeness(pool));
}

Features oneOfEachGroup(const GroupedFeatures& set)
{
    return set.features.chosen(firstOfEachGroup(set.groups, set.features.rows()));
}

} // namespace

double combinedPValue(const Tensor& statistics)
{
    // Orders that give the same sets must count as equal.
    constexpr double kRounding = 1e-4;
    const Tensor kinds = statistics.t().contiguous();
    const Tensor slack = kRounding * kinds.abs().amax(1, true);
    const Tensor below = at::searchsorted(std::get<0>(kinds.sort(1)), kinds - slack).amax(0);
    return below.ge(below[0]).sum().item<double>() / static_cast<double>(below.size(0));
}

double testGroups(const TestedSet& reference, const TestedSet& pool, Device device)
{
    const at::Device where = torchDevice(device);
    const double shuffled = shuffleTest(shuffledPart(reference, where), shuffledPart(pool, where));
    const Features ofReference = oneOfEachGroup(reference.images);
    const Features ofPool = oneOfEachGroup(pool.images);
    if (std::min(ofReference.rows(), ofPool.rows()) < kMinToSplit) {
        return shuffled;
    }
    const Tensor all = at::empty({ofReference.rows() + ofPool.rows(), ofPool.cols()}, where);
    const auto sets = all.split_with_sizes({ofReference.rows(), ofPool.rows()});
    fillRows(sets[0], ofReference);
    fillRows(sets[1], ofPool);
    mapInPlace(all, mapOf(standardiser(all), where));
    // The shuffles get two thirds of the chance of a false alarm, and the other two a sixth each.
    return std::min({1.0, 1.5 * shuffled, 6 * discriminantTest(sets[0], sets[1]),
                     6 * outlierTest(sets[0], sets[1])});
}

} // namespace kindred
