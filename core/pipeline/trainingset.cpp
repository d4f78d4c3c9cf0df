#include "pipeline/trainingset.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/groups/likeness.h"
#include "features/embedder.h"
#include "pipeline/scoring.h"
#include "results/priorsample.h"

#include <QMap>
#include <QSet>
#include <Qt>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSkippedPicksShown = 5;

/// Keeps one pick of each content, in the order of their hashes, and warns of the unreadable.
Result<> takePicks(const Items& items, const Embedded& embedded, Run& run)
{
    QMap<ContentHash, ItemId> distinct;
    QStringList problems;
    for (qsizetype i = 0; i < items.size(); ++i) {
        const EmbeddedFile& file = embedded.files[i];
        if (file.problem.isEmpty()) {
            distinct.insert(file.hash, items[i]);
        } else {
            problems << u"%1: %2"_s.arg(items[i].path(), file.problem.text());
        }
    }
    const QString shown = problems.mid(0, kSkippedPicksShown).join(u"; "_s);
    if (distinct.isEmpty() && run.settings.encoder.isImported()) {
        return fail("%1 no features. Add a file of features that has their rows. %2.",
                    run.isDrift() ? kindred::tr("The reference's images have")
                                  : kindred::tr("The picks have"),
                    shown);
    }
    if (distinct.isEmpty()) {
        return fail(run.isDrift()
                        ? "The reference is empty, as none of its files could be read. %1."
                        : "There is no usable positive, as no pick could be read. %1.",
                    shown);
    }
    if (!problems.isEmpty()) {
        run.warn(
            "unusable_examples",
            kindred::tr("%1 could not be used. %2.")
                .arg(countText(problems.size(), run.isDrift() ? u"reference image"_s : u"pick"_s),
                     shown));
    }
    for (const auto& [hash, item] : distinct.asKeyValueRange()) {
        run.picks << RunImage{item, hash, {}, true};
    }
    run.pickCount = run.picks.size();
    if (run.isDrift()) {
        run.driftResult().duplicates = items.size() - problems.size() - distinct.size();
    }
    return {};
}

Result<> takePool(const LearnRequest& request, const Embedded& embedded, Run& run)
{
    bool unpicked = false;
    QSet<ContentHash> distinct;
    run.images.reserve(request.pool.size());
    for (qsizetype i = 0; i < request.pool.size(); ++i) {
        const ItemId item = request.pool[i];
        const auto& [hash, problem] = embedded.files[i];
        const bool picked = problem.isEmpty() && pickWith(run, hash).isValid();
        run.images << RunImage{item, hash, problem, picked};
        if (!problem.isEmpty()) {
            continue;
        }
        if (distinct.size() < 2) {
            distinct << hash;
        }
        unpicked = unpicked || !picked;
        if (const auto known = request.corrections.find(item);
            !picked && known != request.corrections.end()) {
            run.corrections << Correction{i, known->label, known->fromStep};
        }
    }
    if (distinct.isEmpty()) {
        return fail("None of the pool's files could be read. The first is %1: %2.",
                    request.pool.first().path(), embedded.files.front().problem.text());
    }
    if (run.isDrift()) {
        countCopies(run);
    } else if (distinct.size() == 1) {
        return failure("The pool has only one distinct image, so there is nothing to rank.");
    } else if (!unpicked && !request.isSort()) {
        return failure("Every image of the pool is a pick, so there is nothing left to find.");
    }
    return {};
}

/// Null unless the request's catalog has the run's features of the run's images.
const Catalog* usableCatalog(const LearnRequest& request, const Run& run)
{
    const Catalog* catalog = request.catalog.get();
    const auto same = [](const RunImage& image, const EmbeddedFile& file) {
        return image.hash == file.hash && image.problem == file.problem;
    };
    return catalog != nullptr && !run.isDrift() && catalog->source->key() == run.featureKey &&
                   catalog->encoder.preparation == run.settings.encoder.preparation &&
                   std::ranges::equal(run.images, catalog->embedded.files, same)
               ? catalog
               : nullptr;
}

/// A pick that is in the pool, or a copy of one, has its group there. The others are grouped among
/// themselves.
Result<GroupSources> groupPicks(const GroupBy& groupBy, const GroupSources& ofPool,
                                const FeatureSource& source, const Job& job, Run& run)
{
    QList<bool> inPool(run.picks.size());
    for (const RunImage& image : std::as_const(run.images)) {
        if (image.picked) {
            const PickIndex pick = pickWith(run, image.hash);
            run.picks[pick].group = image.group;
            inPool[pick] = true;
        }
    }
    QList<RunImage> outside;
    for (qsizetype pick = 0; pick < run.picks.size(); ++pick) {
        if (!inPool[pick]) {
            outside << run.picks[pick];
        }
    }
    TRY_ASSIGN(const GroupSources& sources, assignGroups(outside, groupBy, source, job, {ofPool}));
    for (const RunImage& pick : std::as_const(outside)) {
        run.picks[pickWith(run, pick.hash)].group = pick.group;
    }
    return sources;
}

Result<> groupForFind(const LearnRequest& request, const GroupBy& groupBy,
                      const FeatureSource& source, const Job& job, Run& run)
{
    const Catalog* catalog = usableCatalog(request, run);
    GroupSources ofPool;
    // A list of groups may have been edited since the catalog was made.
    if (catalog != nullptr && catalog->groupBy == groupBy.name &&
        (request.quick || groupBy.listed.isEmpty())) {
        ofPool = catalog->groupSources;
        for (const ImageIndex i : run.images.indices()) {
            run.images[i].group = catalog->groups[i];
            run.images[i].taken = catalog->taken[i];
        }
    } else {
        TRY_ASSIGN(ofPool, assignGroups(run.images, groupBy, source, job));
    }
    TRY_ASSIGN(const GroupSources ofPicks, groupPicks(groupBy, ofPool, source, job, run));
    run.grouping = {ofPool.text(), ofPicks.text()};
    return {};
}

Result<> groupForDrift(const GroupBy& groupBy, const FeatureSource& source, const Job& job,
                       Run& run)
{
    TRY_ASSIGN(const auto ofReference, assignGroups(run.picks, groupBy, source, job));
    TRY_ASSIGN(const GroupedFeatures& reference, referenceOf(run, source));
    TRY_ASSIGN(const auto spread, spreadOf(reference.features));
    TRY_ASSIGN(const GroupSources& ofPool,
               assignGroups(run.images, groupBy, source, job, {ofReference, spread}));
    run.grouping = {ofPool.text(), ofReference.text()};
    return {};
}

ImageIndices inOrderOfHashes(const Run& run)
{
    ImageIndices order;
    for (const ImageIndex i : run.images.indices()) {
        if (run.images[i].problem.isEmpty() && !(run.isDrift() && run.images[i].picked)) {
            order << i;
        }
    }
    sortByHash(order, [&](ImageIndex i) { return run.images[i].hash; });
    return order;
}

void assignRows(const Run& run, const ImageIndices& order, TrainingSet& set)
{
    set.rowOf.fill(Row(), run.images.size());
    for (const ImageIndex i : order) {
        if (!run.isDrift() || set.imageOf.isEmpty() ||
            run.images[set.imageOf.last()].hash != run.images[i].hash) {
            set.imageOf << i;
        }
        set.rowOf[i] = Row(set.imageOf.size() - 1);
    }
}

/// In the order of the rows. Where copies that share a row disagree, an answer beats a veto.
std::vector<Correction> correctionsByRow(const Run& run, const TrainingSet& set)
{
    std::map<std::int64_t, Correction> byRow;
    for (Correction correction : run.corrections) {
        correction.row = set.rowOf[correction.row];
        if (!isAnswer(byRow[correction.row].label)) {
            byRow[correction.row] = correction;
        }
    }
    std::vector<Correction> corrections;
    std::ranges::copy(byRow | std::views::values, std::back_inserter(corrections));
    return corrections;
}

Result<> addNetwork(TrainingSet& set)
{
    if (set.source->shape().networkInputSize == 0) {
        return {};
    }
    const ResolvedEncoder& encoder = *set.source->encoder();
    NetworkWork& work = set.input.network.emplace();
    work.read = [source = set.source, all = set.hashes](std::span<const std::int64_t> rows) {
        ContentHashes hashes;
        for (const std::int64_t row : rows) {
            hashes << all[row];
        }
        auto inputs = source->modelInputs(hashes);
        if (!inputs) {
            throw std::runtime_error(inputs.error().message);
        }
        return inputs->matrix();
    };
    if (encoder.pixels) {
        work.kind = encoder.pixels->kind;
        work.side = encoder.pixels->side;
        return {};
    }
    work.kind = NetworkKind::Tuned;
    TRY_ASSIGN(work.pretrained, loadTunedLayers(encoder.pretrained));
    return {};
}

Result<> addPatches(const LearnRequest& request, const Run& run, TrainingSet& set)
{
    PatchInput& patches = set.input.patches.emplace();
    TRY_ASSIGN(patches.positives, set.source->patches(set.hashes.first(run.picks.size())));
    TRY_ASSIGN(patches.pool, set.source->patches(set.hashes.sliced(run.picks.size())));
    patches.forced = run.settings.encoder.detail == Detail::Patches;
    const auto boxesOf = [&](const RunImage& image) {
        return boxesToLearn(request, image.item, run.marks.value(image.item));
    };
    std::ranges::transform(run.picks, std::back_inserter(patches.positiveBoxes), boxesOf);
    // Of several copies of a pick, any may have the boxes.
    for (const auto& [row, pick] : set.input.picksInPool) {
        if (patches.positiveBoxes[pick].empty()) {
            patches.positiveBoxes[pick] = boxesOf(run.images[set.imageOf[row]]);
        }
    }
    for (const Correction& correction : run.corrections) {
        if (auto boxes = boxesOf(run.images[correction.row]);
            !boxes.empty() && correction.fromStep == 0) {
            patches.poolBoxes[set.rowOf[correction.row]] = std::move(boxes);
        }
    }
    return {};
}

} // namespace

std::vector<Box> boxesToLearn(const LearnRequest& request, ItemId item, const Mark& mark)
{
    QList<Box> boxes = mark.boxes;
    if (request.detections && mark.label == Label::Positive &&
        std::ranges::none_of(boxes, &Box::wanted)) {
        boxes << request.detections->boxesIn(item);
    }
    return withinCrop(boxes, request.settings.encoder.preparation.crop);
}

PickIndex pickWith(const Run& run, const ContentHash& hash)
{
    const auto pick = std::ranges::lower_bound(run.picks, hash, {}, &RunImage::hash);
    return pick != run.picks.end() && pick->hash == hash ? PickIndex(pick - run.picks.begin())
                                                         : PickIndex();
}

void countCopies(Run& run)
{
    const QList<RunImage>& images = run.images;
    DriftResult& shift = run.driftResult();
    shift.inBoth = std::ranges::count(images, true, &RunImage::picked);
    const ImageIndices order = inOrderOfHashes(run);
    const auto same = [&](ImageIndex a, ImageIndex b) { return images[a].hash == images[b].hash; };
    Items commonest;
    for (const auto copies : order | std::views::chunk_by(same)) {
        shift.duplicates += std::ssize(copies) - 1;
        if (std::ssize(copies) > commonest.size()) {
            commonest.clear();
            std::ranges::transform(copies, std::back_inserter(commonest),
                                   [&](ImageIndex i) { return images[i].item; });
        }
    }
    if (shift.inBoth > 0) {
        run.warn("in_both",
                 kindred::tr("In both the pool and the reference: %1. They are left out of the "
                             "test, and count as not shifted unless they show a frozen camera.")
                     .arg(countText(shift.inBoth, u"file"_s)));
    }
    if (shift.duplicates > 0) {
        run.warn("duplicates",
                 kindred::tr("Duplicates within a set: %1. The test counts each image once.%2")
                     .arg(countText(shift.duplicates, u"file"_s),
                          commonest.size() > 2
                              ? kindred::tr(" %1 is in the pool %2 times.")
                                    .arg(commonest.first().path(), countText(commonest.size()))
                              : QString()));
    }
}

Result<> takeImages(const LearnRequest& request, FeatureSource& source, const Job& job,
                    const SkipReporter& skipped, Run& run)
{
    TRY_ASSIGN(const auto groupBy, GroupBy::read(run.settings.groupBy, request.roots));
    run.warn("unmatched_paths", groupBy.warning);
    // Picks go first, so that useless ones show before the long wait.
    TRY_ASSIGN(const Embedded& picks, source.embed(request.picks, job, {skipped}));
    run.embedded += picks.computed;
    TRY(request.picks.isEmpty() ? Result<>() : takePicks(request.picks, picks, run));
    TRY_ASSIGN(const Embedded& pool, request.quick && !run.isDrift()
                                         ? Embedded{request.catalog->embedded.files}
                                         : source.embed(request.pool, job, {skipped}));
    run.embedded += pool.computed;
    TRY(takePool(request, pool, run));
    TRY(run.isDrift() ? groupForDrift(groupBy, source, job, run)
                      : groupForFind(request, groupBy, source, job, run));
    run.grouping.poolGroups = countGroups(run.images);
    run.grouping.pickGroups = countGroups(run.picks);
    return {};
}

Result<GroupedFeatures> referenceOf(const Run& run, const FeatureSource& source)
{
    ContentHashes hashes;
    std::ranges::transform(run.picks, std::back_inserter(hashes), &RunImage::hash);
    return source.features(hashes).transform(
        [&](const Features& features) { return GroupedFeatures{features, groupIdsOf(run.picks)}; });
}

Result<TrainingSet> gatherTrainingSet(const LearnRequest& request, const FeatureSource& source,
                                      const Run& run)
{
    TrainingSet set;
    const Catalog* catalog = usableCatalog(request, run);
    assignRows(run, catalog == nullptr ? inOrderOfHashes(run) : ImageIndices(catalog->imageOf),
               set);
    TrainingInput& input = set.input;
    ContentHashes pickHashes;
    for (const RunImage& pick : run.picks) {
        if (isSteered(request.marks.value(pick.item).origin)) {
            input.steered.insert(pickHashes.size());
        }
        pickHashes << pick.hash;
    }
    ContentHashes poolHashes;
    Items randomOrder;
    for (const ImageIndex i : std::as_const(set.imageOf)) {
        if (run.images[i].picked) {
            input.picksInPool[poolHashes.size()] = pickWith(run, run.images[i].hash);
        }
        if (!poolHashes.endsWith(run.images[i].hash)) {
            randomOrder << run.images[i].item;
        }
        poolHashes << run.images[i].hash;
    }
    TRY_ASSIGN(input.positives, source.features(pickHashes));
    if (catalog == nullptr) {
        TRY_ASSIGN(input.pool, source.features(poolHashes));
    } else {
        input.pool = catalog->index->features;
        input.space = catalog->index->space;
    }
    input.poolGroups = groupIdsOf(run.images, set.imageOf);
    input.positiveGroups = groupIdsOf(run.picks);
    input.falseFlags = run.settings.falseFlags;
    for (const Correction& correction : run.corrections) {
        if (isSteered(request.marks.value(run.images[correction.row].item).origin)) {
            input.steeredRows.insert(set.rowOf[correction.row]);
        }
    }
    input.sample = countSample(randomOrder, request.marks);
    input.resultOnly = request.quick;

    input.parts = source.shape().parts;
    input.prior = run.settings.prior;
    input.seed = run.settings.seed;
    input.device = run.settings.encoder.device;
    input.task = run.settings.task;
    input.steering = {correctionsByRow(run, set), request.leastStep, request.mostStep};
    set.hashes = pickHashes + poolHashes;
    set.source = &source;
    set.keepsCheckpoint = request.keepsCheckpoint;
    assertThat(input.pool.rows() == set.imageOf.size(), "a training set has an image for each row");
    if (!run.settings.words.isEmpty()) {
        TRY_ASSIGN(input.words, source.directionOf(run.settings.words));
    }
    TRY(addNetwork(set));
    if (run.detail == DetailOutcome::Patches && !run.isDrift()) {
        TRY(addPatches(request, run, set));
    }
    return set;
}

} // namespace kindred
