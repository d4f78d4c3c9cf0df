#include "compute/drift/comparison.h"

#include "compute/drift/discriminant.h"
#include "compute/drift/meantest.h"
#include "compute/neighbors/bursts.h"
#include "compute/networks/layers.h"
#include "compute/training/sampler.h"

#include <array>
#include <format>

namespace kindred {
namespace {

constexpr int kFolds = 5;
/// Cell c lies in fold c % 5 and in half c % 2.
constexpr int kCells = 2 * kFolds;
/// A random projection to this many axes keeps near-copies near.
constexpr std::int64_t kBurstAxes = 64;
/// Past this size the other tests are the stronger ones anyway.
constexpr std::int64_t kMostInMeanTest = 2000;

/// One of the two sets, dealt into cells. It names rows by their place among both sets' rows.
struct Side {
    std::int64_t first = 0;
    std::vector<std::int64_t> cells{};
    /// One row for each burst, counted from `first`.
    std::vector<std::int64_t> independent{};

    std::int64_t bursts() const { return std::ssize(independent); }
    /// Whether each row's cell leaves this remainder.
    Tensor in(int parts, int part, const Tensor& all) const
    {
        return indexTensor(cells, all).remainder(parts).eq(part);
    }
    Tensor where(const Tensor& chosen) const { return first + chosen.nonzero().flatten(); }
    /// One row for each burst, or for each in the half that is tested on.
    Tensor eachBurst(const Tensor& all) const { return first + indexTensor(independent, all); }
    Tensor tested(const Tensor& all) const
    {
        const Tensor firsts = indexTensor(independent, all);
        return first + firsts.masked_select(in(2, 1, all).take(firsts));
    }
};

Model standardiser(const Tensor& all)
{
    const auto [deviation, mean] = at::std_mean(enoughRows(all), {0}, false);
    const Tensor scale = 1 / deviation.clamp_min(1e-3 * deviation.mean().item<double>() + 1e-12);
    return {{.kind = Layer::Kind::Add, .bias = toMatrix(-mean)},
            {.kind = Layer::Kind::Scale, .weight = toMatrix(scale)},
            {.kind = Layer::Kind::Normalize}};
}

/// Deals the bursts round the cells, so that none is split and each set is spread evenly.
/// `bursts` is for the rows of both sides, one after the other.
void deal(const std::vector<std::int64_t>& bursts, std::array<Side, 2>& sides)
{
    const std::int64_t boundary = sides[1].first;
    std::vector<unsigned> presentIn(bursts.size());
    for (std::int64_t row = 0; row < std::ssize(bursts); ++row) {
        presentIn[bursts[row]] |= row < boundary ? 1U : 2U;
    }
    std::array<int, 4> dealt{};
    std::vector<int> cellOf(bursts.size());
    for (std::int64_t row = 0; row < std::ssize(bursts); ++row) {
        if (bursts[row] == row) {
            cellOf[row] = dealt.at(presentIn[row])++ % kCells;
        }
    }
    for (std::int64_t row = 0; row < std::ssize(bursts); ++row) {
        const unsigned which = row < boundary ? 0 : 1;
        Side& side = sides.at(which);
        const std::int64_t own = row - which * boundary;
        const int cell = cellOf[bursts[row]];
        side.cells.push_back(cell);
        if ((presentIn[bursts[row]] & (which + 1)) != 0) {
            presentIn[bursts[row]] ^= which + 1;
            side.independent.push_back(own);
        }
    }
}

Result<> checkSize(const char* name, std::int64_t images, std::int64_t independent)
{
    if (independent >= kFewestToTest) {
        return {};
    }
    return failure(std::format(
        "Too few images to tell: the {} has {} distinct {}{}. Drift needs at least {}, and does "
        "well from a few hundred.",
        name, images, images == 1 ? "image" : "images",
        independent < images
            ? std::format(", which count as {} since the rest are near-copies", independent)
            : "",
        kFewestToTest));
}

/// Out-of-fold scores depend on each other, so the test has a half to itself.
double discriminantTest(const Tensor& all, const Side& reference, const Side& pool)
{
    const Tensor ofReference = reference.where(reference.in(2, 0, all));
    const Tensor half = all.index_select(0, at::cat({ofReference, pool.where(pool.in(2, 0, all))}));
    const Whitener whitener(half);
    mapInPlace(half, whitener);
    const Tensor scores = whitener.unwhitened(fitDiscriminant(half, ofReference.size(0)))(all);
    return driftPValue(toVector(scores.take(reference.tested(all))),
                       toVector(scores.take(pool.tested(all))));
}

/// Whether the pool holds more than its share of the images that lie farthest from one half of the
/// reference. It learns nothing from the pool, so all of that is tested.
double outlierTest(const Tensor& all, const Side& reference, const Side& pool)
{
    const Whitener whitener(all.index_select(0, reference.where(reference.in(2, 0, all))));
    const auto closeness = [&](const Tensor& rows) {
        return toVector(mapRows(
            all, [&](const Tensor& block) { return -whitener(block).square().sum(1); }, rows));
    };
    return tailPValue(closeness(reference.tested(all)), closeness(pool.eachBurst(all)));
}

double pValueOf(const Tensor& all, const Side& reference, const Side& pool)
{
    const auto some = [&](const Side& side) {
        return all.index_select(0, side.eachBurst(all).slice(0, 0, kMostInMeanTest));
    };
    return std::min(
        1.0, 3 * std::min({meanTest(some(reference), some(pool)), outlierTest(all, reference, pool),
                           discriminantTest(all, reference, pool)}));
}

/// For all of `whitened`. Empty if stopped.
std::optional<Tensor> scoreOutOfFold(const Tensor& whitened, const Side& reference,
                                     const Side& pool, const Tensor& evidence,
                                     const std::stop_token& stop)
{
    Tensor scores = whitened.new_zeros(whitened.size(0));
    for (int fold = 0; fold < kFolds && !stop.stop_requested(); ++fold) {
        const Tensor ofReference = reference.in(kFolds, fold, whitened);
        const Tensor ofPool = pool.in(kFolds, fold, whitened);
        const Tensor learned = reference.where(~ofReference);
        const Discriminant score = fitDiscriminant(whitened, learned.size(0), kRefinements,
                                                   evidence.masked_select(~ofPool),
                                                   at::cat({learned, pool.where(~ofPool)}));
        scores += at::cat({ofReference, ofPool}) * score(whitened);
    }
    return stop.stop_requested() ? std::nullopt : std::optional(scores);
}

} // namespace

Result<Comparison> compare(const Features& pool, const Features& reference, Device device,
                           Search search, const std::stop_token& stop)
{
    const auto checkSizes = [&](std::int64_t inReference, std::int64_t inPool) {
        return checkSize("reference", reference.rows(), inReference).and_then([&] {
            return checkSize("pool, apart from the reference,", pool.rows(), inPool);
        });
    };
    if (const auto enough = checkSizes(reference.rows(), pool.rows()); !enough) {
        return passOn(enough);
    }
    const std::array sizes{reference.rows(), pool.rows()};
    const Tensor all = at::empty({sizes[0] + sizes[1], pool.cols()}, torchDevice(device));
    const auto sets = all.split_with_sizes(sizes);
    const auto fill = [&] {
        fillRows(sets[0], reference);
        fillRows(sets[1], pool);
    };
    fill();
    const Model layers = standardiser(all);
    mapInPlace(all, mapOf(layers, all.device()));
    const Tensor projection = Sampler(0, all.device()).uniform({pool.cols(), kBurstAxes}, 1);
    const auto bursts = findBursts(unitRows(all.mm(projection)), stop, search);
    if (!bursts) {
        return stopped();
    }
    std::array<Side, 2> sides{{{0}, {reference.rows()}}};
    deal(*bursts, sides);
    const auto& [p, u] = sides;
    if (const auto enough = checkSizes(p.bursts(), u.bursts()); !enough) {
        return passOn(enough);
    }
    const double pValue = pValueOf(all, p, u);
    const auto evidence = outlierEvidence(reference.chosen(p.independent), pool, device, stop);
    if (!evidence) {
        return stopped();
    }

    // Whitening is not told which set an image is in, so every fold can share it.
    const Whitener whitener(all);
    mapInPlace(all, whitener);
    const Discriminant whole =
        whitener.unwhitened(fitDiscriminant(all, reference.rows(), kRefinements, *evidence));
    const auto outOfFold = scoreOutOfFold(all, p, u, *evidence, stop);
    if (!outOfFold) {
        return stopped();
    }
    // Reading the rows again takes a moment, and a second copy would double the memory.
    fill();
    mapInPlace(all, mapOf(layers, all.device()));
    const auto scores = outOfFold->split_with_sizes(sizes);
    Prior share = priorFromBestBin(toVector(scores[0]), toVector(scores[1])).complement();
    share.value = std::max(share.value, 1 / static_cast<double>(pool.rows()));
    share.high = std::max(share.high, share.value);
    Verdict verdict = verdictFrom(pValue, share, std::min(p.bursts(), u.bursts()));
    verdict.nearCopies = all.size(0) - p.bursts() - u.bursts();
    return Comparison{
        {layers, sets[1], sets[0], whole.weight, whole.bias, scores[1], scores[0]}, verdict, share};
}

} // namespace kindred
