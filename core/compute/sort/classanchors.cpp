#include "compute/sort/classanchors.h"

#include "compute/networks/layers.h"
#include "compute/patches/patchanchors.h"
#include "compute/training/heads.h"
#include "compute/try.h"

#include <ranges>

namespace kindred {
namespace {

/// Head 0 of each class learns from all its picks, and each other head leaves out some groups.
constexpr std::int64_t kHeadsOfClass = kPickFolds + 1;
constexpr double kWhitenedShare = 0.9;
/// An image's heat counts so many times as much as the whole of it.
constexpr double kHeatWeight = 2;
constexpr std::int64_t kMaxPicksLocated = 100;
constexpr std::int64_t kMaxRejectsLocated = 100;
/// The heats of so many images give each head its scale.
constexpr std::int64_t kBagsForScale = 500;

/// One class's picks.
struct ClassPicks {
    std::vector<std::int64_t> examples;
    /// [picks, heads]: the weight with which a head learns from a pick. A group weighs 1.
    Tensor learns;
    /// [picks]: the head that leaves each out, and how much its score there counts.
    Tensor leftOutBy;
    Tensor judges;
};

ClassPicks picksOfClass(const SortInput& input, std::int64_t k)
{
    const GroupIds allGroups = numberGroups(input.images.positiveGroups, input.targets.rows);
    ClassPicks picks;
    GroupIds groups;
    std::vector<float> fair;
    for (std::int64_t example = 0; example < input.targets.rows; ++example) {
        if (input.targets.row(example)[k] == 1) {
            picks.examples.push_back(example);
            groups.push_back(allGroups[example]);
            fair.push_back(input.images.steered.contains(example) ? 0 : 1);
        }
    }
    const std::int64_t count = std::ssize(groups);
    const Tensor weights = at::tensor(weightsWithinGroups(groups, count));
    const bool holdsOut = countGroups(groups, count) > 1;
    picks.leftOutBy = at::tensor(numberGroups(groups, count)).to(at::kLong) % kPickFolds + 1;
    picks.learns =
        weights.unsqueeze(1) * picks.leftOutBy.unsqueeze(1).ne(at::arange(kHeadsOfClass));
    // Picks that a ranking led to are no fair sample of their class, but are better than none.
    const Tensor ofFair = weights * at::tensor(fair);
    picks.judges = (ofFair.sum().item<float>() >= 2 ? ofFair : weights) * (holdsOut ? 1 : 0);
    return picks;
}

/// [rows, classes, heads].
Tensor scoresOfWhole(const SortSpace& space, const std::vector<ClassPicks>& classes)
{
    const FeatureSpace& features = space.features();
    const Tensor& examples = features.positives();
    std::vector<Tensor> sums;
    double groups = 0;
    for (const ClassPicks& picks : classes) {
        sums.push_back(examples.index_select(0, indexTensor(picks.examples, examples))
                           .t()
                           .mm(picks.learns.to(examples.device())));
        groups += picks.learns.select(1, 0).sum().item<double>();
    }
    // More picks bear more whitening.
    const double ridge = 15 / (5 + groups / static_cast<double>(classes.size()));
    const Tensor plain = features.atUnitDeviation(at::cat(sums, 1));
    const Tensor whitened = features.atUnitDeviation(space.whitened(plain, ridge));
    const Tensor scores = space.scoresAlong(at::lerp(plain, whitened, kWhitenedShare));
    return space.standardized(space.diffused(scores, 0.8, 10)).unflatten(1, {-1, kHeadsOfClass});
}

std::vector<Box> boxesOfExample(const SortInput& input, std::int64_t k, std::int64_t example)
{
    return k < std::ssize(input.boxes) && input.boxes[k].contains(example)
               ? input.boxes[k].at(example)
               : std::vector<Box>();
}

std::vector<Part> partsOfClass(const SortInput& input, std::int64_t k,
                               std::span<const std::int64_t> examples)
{
    const TrainingInput& images = input.images;
    std::map<std::int64_t, std::int64_t> rowInPool;
    for (const auto& [row, example] : images.picksInPool) {
        rowInPool.emplace(example, row);
    }
    std::vector<Part> parts(examples.size());
    inParallel(std::ssize(parts), [&](std::int64_t pick) {
        const std::int64_t example = examples[pick];
        const bool framed = pick < kMaxPicksWithFrames && rowInPool.contains(example);
        parts[pick] = wantedPart(
            images.patches->positives[example], boxesOfExample(input, k, example),
            framed ? framesNear(images, rowInPool.at(example)) : std::vector<const Bag*>());
    });
    return parts;
}

/// What a person has said is not the class. The first picks of other classes are left out, since
/// they would take away what all animals, say, have in common.
std::vector<Part> partsNotOfClass(const SortInput& input, std::int64_t k)
{
    std::vector<Part> parts;
    for (std::int64_t example = 0; example < input.targets.rows; ++example) {
        const Bag& bag = input.images.patches->positives[example];
        const auto targets = input.targets.row(example);
        if (targets[k] == 0 && std::ssize(parts) < kMaxRejectsLocated &&
            (input.images.steered.contains(example) || std::ranges::max(targets) < 1)) {
            parts.push_back(wholeOf(bag));
        }
        std::ranges::move(unwantedParts(bag, boxesOfExample(input, k, example)),
                          std::back_inserter(parts));
    }
    return parts;
}

/// [heads, width], as they act on plain patches.
Tensor patchDirections(const SortInput& input, const PatchSpace& space, std::int64_t k,
                       const ClassPicks& picks)
{
    const std::int64_t count = std::min(kMaxPicksLocated, std::ssize(picks.examples));
    const Tensor learns = picks.learns.slice(0, 0, count);
    const Tensor located =
        locatePicks(space, partsOfClass(input, k, std::span(picks.examples).first(count)), learns);
    const Tensor anchors = meanOfPicks(located, learns);
    const Tensor rejects = bestOfEach(space, partsNotOfClass(input, k),
                                      anchors.slice(0, 0, 1).unsqueeze(1), kHottestPatches);
    return space.unwhitened(anchors - pullOfNegatives(rejects, at::ones({rejects.size(1), 1})));
}

/// Gives `anchors` its model of patches and its heats. Returns the examples' heats under every
/// head, as [examples, classes, heads].
Result<Tensor> addClassHeats(const SortInput& input, const SortSpace& space,
                             const std::vector<ClassPicks>& classes, const std::stop_token& stop,
                             ClassAnchors& anchors)
{
    const PatchInput& patches = *input.images.patches;
    const PatchSpace patchSpace(patches.pool);
    std::vector<Tensor> ofClasses;
    for (const auto& [k, picks] : std::views::enumerate(classes)) {
        ofClasses.push_back(patchDirections(input, patchSpace, k, picks));
    }
    const Tensor directions = at::cat(ofClasses);
    const auto scaleRows = toIndices(space.unseenRows().slice(0, 0, kBagsForScale));
    const Tensor usual = heatsAlong(directions, patches.pool.chosen(scaleRows), stop);
    const Tensor means = usual.mean(0);
    const Tensor deviations = usual.std(0).clamp_min(1e-9);
    Tensor ofExamples = ((heatsAlong(directions, patches.positives, stop) - means) / deviations)
                            .unflatten(1, {-1, kHeadsOfClass});

    const auto firstHeads = [](const Tensor& all) { return all.slice(0, 0, {}, kHeadsOfClass); };
    const Tensor span = kDeviationsInHeat * firstHeads(deviations);
    anchors.patchModel = {
        {linearLayer(firstHeads(directions) / span.unsqueeze(1), -firstHeads(means) / span)},
        kHottestPatches};
    TRY_ASSIGN(anchors.ofPool, heatsOf(anchors.patchModel, patches.pool, Device::Cpu, stop));
    const Tensor ofPool = at::tensor(anchors.ofPool.heats).view({patches.pool.rows(), -1});
    anchors.heats =
        at::cat({kDeviationsInHeat * ofPool.slice(0, 0, space.sampleSize()),
                 ofExamples.select(2, 0).index_select(0, indexTensor(space.outside(), ofPool))});
    return ofExamples;
}

} // namespace

Result<ClassAnchors> anchorClasses(const SortInput& input, const SortSpace& space,
                                   const std::stop_token& stop)
{
    std::vector<ClassPicks> classes;
    classes.reserve(input.targets.cols);
    const Tensor leftOutBy = at::zeros({input.targets.rows, input.targets.cols}, at::kLong);
    ClassAnchors anchors{{}, {}, at::zeros(leftOutBy.sizes())};
    for (std::int64_t k = 0; k < input.targets.cols; ++k) {
        const ClassPicks& picks = classes.emplace_back(picksOfClass(input, k));
        leftOutBy.select(1, k).index_copy_(0, at::tensor(picks.examples), picks.leftOutBy);
        anchors.heldOutWeights.select(1, k).index_copy_(0, at::tensor(picks.examples),
                                                        picks.judges);
    }

    const Tensor ofWhole = scoresOfWhole(space, classes);
    anchors.scores = ofWhole.select(2, 0).contiguous();
    Tensor ofExamples = ofWhole.index_select(0, space.exampleRows());
    if (input.images.patches) {
        TRY_ASSIGN(const Tensor heats, addClassHeats(input, space, classes, stop, anchors));
        const Tensor joint = anchors.scores + kHeatWeight * anchors.heats;
        const Tensor deviations = joint.index_select(0, space.unseenRows()).std(0).clamp_min(1e-9);
        anchors.scores = space.standardized(joint);
        ofExamples = (ofExamples + kHeatWeight * heats) / deviations.unsqueeze(1);
    }
    anchors.heldOut = ofExamples.gather(2, leftOutBy.unsqueeze(2)).squeeze(2);
    return anchors;
}

} // namespace kindred
