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

/// One of the two sets, dealt into cells.
struct Side {
    Tensor rows;
    std::vector<std::int64_t> cells{};
    /// One row for each burst.
    std::vector<std::int64_t> independent{};

    std::int64_t bursts() const { return std::ssize(independent); }

    /// Whether each row's cell leaves this remainder.
    Tensor in(int parts, int part) const
    {
        return indexTensor(cells, rows).remainder(parts).eq(part);
    }
    Tensor where(const Tensor& chosen) const
    {
        return rows.index_select(0, chosen.nonzero().flatten());
    }

    /// One row for each burst, or for each in the half that is tested on.
    Tensor eachBurst() const { return rows.index_select(0, indexTensor(independent, rows)); }
    Tensor tested() const
    {
        const Tensor firsts = indexTensor(independent, rows);
        return rows.index_select(0, firsts.masked_select(in(2, 1).take(firsts)));
    }
};

Model standardiser(const Tensor& all)
{
    const auto [deviation, mean] = at::std_mean(all, {0}, false);
    const Tensor scale = 1 / deviation.clamp_min(1e-3 * deviation.mean().item<double>() + 1e-12);
    return {{.kind = Layer::Kind::Add, .bias = toMatrix(-mean)},
            {.kind = Layer::Kind::Scale, .weight = toMatrix(scale)},
            {.kind = Layer::Kind::Normalize}};
}

/// Deals the bursts round the cells, so that none is split and each set is spread evenly.
/// `bursts` is for the rows of both sides, one after the other.
void deal(const std::vector<std::int64_t>& bursts, std::array<Side, 2>& sides)
{
    const std::int64_t boundary = sides[0].rows.size(0);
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
double discriminantTest(const Side& reference, const Side& pool)
{
    const std::array halves{reference.where(reference.in(2, 0)), pool.where(pool.in(2, 0))};
    const Whitener whitener(at::cat(halves));
    const Discriminant score =
        whitener.unwhitened(fitDiscriminant(whitener(halves[0]), whitener(halves[1])));
    return driftPValue(toVector(score(reference.tested())), toVector(score(pool.tested())));
}

/// Whether the pool holds more than its share of the images that lie farthest from one half of the
/// reference. It learns nothing from the pool, so all of that is tested.
double outlierTest(const Side& reference, const Side& pool)
{
    const Whitener whitener(reference.where(reference.in(2, 0)));
    const auto closeness = [&](const Tensor& rows) {
        return toVector(-whitener(rows).square().sum(1));
    };
    return tailPValue(closeness(reference.tested()), closeness(pool.eachBurst()));
}

double pValueOf(const Side& reference, const Side& pool)
{
    const double means = meanTest(reference.eachBurst().slice(0, 0, kMostInMeanTest),
                                  pool.eachBurst().slice(0, 0, kMostInMeanTest));
    return std::min(1.0, 3 * std::min({means, outlierTest(reference, pool),
                                       discriminantTest(reference, pool)}));
}

/// False if stopped.
bool scoreOutOfFold(const Side& reference, const Side& pool, const Tensor& evidence,
                    const std::stop_token& stop, Contrast& contrast)
{
    contrast.positiveScores = reference.rows.new_zeros(reference.rows.size(0));
    contrast.poolScores = pool.rows.new_zeros(pool.rows.size(0));
    for (int fold = 0; fold < kFolds && !stop.stop_requested(); ++fold) {
        const Tensor ofReference = reference.in(kFolds, fold);
        const Tensor ofPool = pool.in(kFolds, fold);
        const Discriminant score =
            fitDiscriminant(reference.where(~ofReference), pool.where(~ofPool), kRefinements,
                            evidence.masked_select(~ofPool));
        contrast.positiveScores += ofReference * score(reference.rows);
        contrast.poolScores += ofPool * score(pool.rows);
    }
    return !stop.stop_requested();
}

} // namespace

Result<Comparison> compare(const Matrix& pool, const Matrix& reference, Device device,
                           const std::stop_token& stop)
{
    const auto checkSizes = [&](std::int64_t inReference, std::int64_t inPool) {
        return checkSize("reference", reference.rows, inReference).and_then([&] {
            return checkSize("pool, apart from the reference,", pool.rows, inPool);
        });
    };
    if (const auto enough = checkSizes(reference.rows, pool.rows); !enough) {
        return passOn(enough);
    }
    Tensor all = at::cat({viewOf(reference, device), viewOf(pool, device)});
    const Model layers = standardiser(all);
    all = forward(layers, all);
    const Tensor projection = Sampler(0, all.device()).uniform({pool.cols, kBurstAxes}, 1);
    const auto bursts = findBursts(unitRows(all.mm(projection)), stop);
    if (!bursts) {
        return stopped();
    }
    const auto sets = all.split_with_sizes({reference.rows, pool.rows});
    std::array<Side, 2> sides{{{sets[0]}, {sets[1]}}};
    deal(*bursts, sides);
    auto& [p, u] = sides;
    if (const auto enough = checkSizes(p.bursts(), u.bursts()); !enough) {
        return passOn(enough);
    }
    const double pValue = pValueOf(p, u);

    const auto evidence =
        outlierEvidence(viewOf(reference, device).index_select(0, indexTensor(p.independent, all)),
                        viewOf(pool, device), stop);
    if (!evidence) {
        return stopped();
    }

    // Whitening is not told which set an image is in, so every fold can share it.
    const Whitener whitener(all);
    p.rows = whitener(p.rows);
    u.rows = whitener(u.rows);
    const Discriminant whole =
        whitener.unwhitened(fitDiscriminant(p.rows, u.rows, kRefinements, *evidence));
    Contrast contrast{layers, sets[1], sets[0], whole.weight, whole.bias, {}, {}};
    if (!scoreOutOfFold(p, u, *evidence, stop, contrast)) {
        return stopped();
    }
    Prior share = priorFromBestBin(toVector(contrast.positiveScores), toVector(contrast.poolScores))
                      .complement();
    share.value = std::max(share.value, 1 / static_cast<double>(pool.rows));
    share.high = std::max(share.high, share.value);
    Verdict verdict = verdictFrom(pValue, share, std::min(p.bursts(), u.bursts()));
    verdict.nearCopies = all.size(0) - p.bursts() - u.bursts();
    return Comparison{contrast, verdict, share};
}

} // namespace kindred
