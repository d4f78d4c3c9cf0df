#include "pipeline/trainingset.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/groups/likeness.h"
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
Result<> takePicks(const QStringList& paths, const Embedded& embedded, Run& run)
{
    QMap<QByteArray, QString> distinct;
    QStringList problems;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        const EmbeddedFile& file = embedded.files[i];
        if (file.problem.isEmpty()) {
            distinct.insert(file.hash, paths[i]);
        } else {
            problems << u"%1: %2"_s.arg(paths[i], file.problem);
        }
    }
    const QString shown = problems.mid(0, kSkippedPicksShown).join(u"; "_s);
    if (distinct.isEmpty()) {
        return fail(run.shift ? "The reference is empty, as none of its files could be read. %1."
                              : "There is no usable positive, as no pick could be read. %1.",
                    shown);
    }
    if (!problems.isEmpty()) {
        run.warn(
            "unusable_examples",
            u"%1 could not be used. %2."_s.arg(
                countText(problems.size(), run.shift ? u"reference image"_s : u"pick"_s), shown));
    }
    for (const auto& [hash, path] : distinct.asKeyValueRange()) {
        run.picks << RunImage{path, hash, {}, true};
    }
    run.pickCount = run.picks.size();
    if (run.shift) {
        run.shift->duplicates = paths.size() - problems.size() - distinct.size();
    }
    return {};
}

Result<> takePool(const LearnRequest& request, const Embedded& embedded, Run& run)
{
    bool unpicked = false;
    QSet<QByteArray> distinct;
    run.images.reserve(request.pool.size());
    for (qsizetype i = 0; i < request.pool.size(); ++i) {
        const QString& path = request.pool[i];
        const auto& [hash, problem] = embedded.files[i];
        const bool picked = problem.isEmpty() && pickWith(run, hash) >= 0;
        run.images << RunImage{path, hash, problem, picked};
        if (!problem.isEmpty()) {
            continue;
        }
        if (distinct.size() < 2) {
            distinct << hash;
        }
        unpicked = unpicked || !picked;
        if (const auto known = request.corrections.find(path);
            !picked && known != request.corrections.end()) {
            run.corrections << Correction{i, known->label, known->fromStep};
        }
    }
    if (distinct.isEmpty()) {
        return fail("None of the pool's files could be read. The first is %1: %2.",
                    request.pool.first(), embedded.files.front().problem);
    }
    if (run.shift) {
        countCopies(run);
    } else if (distinct.size() == 1) {
        return failure("The pool has only one distinct image, so there is nothing to rank.");
    } else if (!unpicked) {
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
    return catalog != nullptr && !run.shift &&
                   catalog->embedder->encoder().cacheKey() == run.features &&
                   catalog->embedder->encoder().preparation == run.settings.encoder.preparation &&
                   std::ranges::equal(run.images, catalog->embedded.files, same)
               ? catalog
               : nullptr;
}

/// A pick that is in the pool, or a copy of one, has its group there. The others are grouped among
/// themselves.
Result<GroupSources> groupPicks(const GroupBy& groupBy, const GroupSources& ofPool,
                                const Embedder& embedder, const Job& job, Run& run)
{
    QList<bool> inPool(run.picks.size());
    for (const RunImage& image : std::as_const(run.images)) {
        if (image.picked) {
            const qsizetype pick = pickWith(run, image.hash);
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
    TRY_ASSIGN(const GroupSources& sources,
               assignGroups(outside, groupBy, embedder, job, {ofPool}));
    for (const RunImage& pick : std::as_const(outside)) {
        run.picks[pickWith(run, pick.hash)].group = pick.group;
    }
    return sources;
}

Result<> groupForFind(const LearnRequest& request, const GroupBy& groupBy, const Embedder& embedder,
                      const Job& job, Run& run)
{
    const Catalog* catalog = usableCatalog(request, run);
    Result<GroupSources> ofPool;
    // A list of groups may have been edited since the catalog was made.
    if (catalog != nullptr && catalog->groupBy == groupBy.name &&
        (request.quick || groupBy.listed.isEmpty())) {
        ofPool = catalog->groupSources;
        for (qsizetype i = 0; i < run.images.size(); ++i) {
            run.images[i].group = catalog->groups[i];
            run.images[i].taken = catalog->taken[i];
        }
    } else {
        ofPool = assignGroups(run.images, groupBy, embedder, job);
    }
    return ofPool
        .and_then([&](const GroupSources& sources) {
            return groupPicks(groupBy, sources, embedder, job, run);
        })
        .transform(
            [&](const GroupSources& ofPicks) { run.grouping = {ofPool->text(), ofPicks.text()}; });
}

Result<> groupForDrift(const GroupBy& groupBy, const Embedder& embedder, const Job& job, Run& run)
{
    TRY_ASSIGN(const auto ofReference, assignGroups(run.picks, groupBy, embedder, job));
    TRY_ASSIGN(const GroupedFeatures& reference, referenceOf(run, embedder));
    TRY_ASSIGN(const auto spread, spreadOf(reference.features));
    TRY_ASSIGN(const GroupSources& ofPool,
               assignGroups(run.images, groupBy, embedder, job, {ofReference, spread}));
    run.grouping = {ofPool.text(), ofReference.text()};
    return {};
}

QList<qsizetype> inOrderOfHashes(const Run& run)
{
    QList<qsizetype> order;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        if (run.images[i].problem.isEmpty() && !(run.shift && run.images[i].picked)) {
            order << i;
        }
    }
    sortByHash(order, [&](qsizetype i) { return QByteArrayView(run.images[i].hash); });
    return order;
}

void assignRows(const Run& run, const QList<qsizetype>& order, TrainingSet& set)
{
    set.rowOf.fill(-1, run.images.size());
    for (const qsizetype i : order) {
        if (!run.shift || set.imageOf.isEmpty() ||
            run.images[set.imageOf.last()].hash != run.images[i].hash) {
            set.imageOf << i;
        }
        set.rowOf[i] = set.imageOf.size() - 1;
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
    const ResolvedEncoder& encoder = set.embedder->encoder();
    if (encoder.inputSize() == 0) {
        return {};
    }
    NetworkWork& work = set.input.network.emplace();
    work.read = [embedder = set.embedder, all = set.hashes](std::span<const std::int64_t> rows) {
        QByteArrayList hashes;
        for (const std::int64_t row : rows) {
            hashes << all[row];
        }
        auto inputs = embedder->modelInputs(hashes);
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
    TRY_ASSIGN(Model && layers, loadTunedLayers(encoder.pretrained));
    work.pretrained = std::move(layers);
    return {};
}

} // namespace

qsizetype pickWith(const Run& run, const QByteArray& hash)
{
    const auto pick = std::ranges::lower_bound(run.picks, hash, {}, &RunImage::hash);
    return pick != run.picks.end() && pick->hash == hash ? pick - run.picks.begin() : -1;
}

void countCopies(Run& run)
{
    const QList<RunImage>& images = run.images;
    Shift& shift = *run.shift;
    shift.inBoth = std::ranges::count(images, true, &RunImage::picked);
    const QList<qsizetype> order = inOrderOfHashes(run);
    const auto same = [&](qsizetype a, qsizetype b) { return images[a].hash == images[b].hash; };
    QStringList commonest;
    for (const auto copies : order | std::views::chunk_by(same)) {
        shift.duplicates += std::ssize(copies) - 1;
        if (std::ssize(copies) > commonest.size()) {
            commonest.clear();
            std::ranges::transform(copies, std::back_inserter(commonest),
                                   [&](qsizetype i) { return images[i].path; });
        }
    }
    if (shift.inBoth > 0) {
        run.warn(
            "in_both",
            u"In both the pool and the reference: %1. They are left out of the test, and count as not shifted unless they show a frozen camera."_s
                .arg(countText(shift.inBoth, u"file"_s)));
    }
    if (shift.duplicates > 0) {
        run.warn("duplicates",
                 u"Duplicates within a set: %1. The test counts each image once.%2"_s.arg(
                     countText(shift.duplicates, u"file"_s),
                     commonest.size() > 2 ? u" %1 is in the pool %2 times."_s.arg(
                                                commonest.first(), countText(commonest.size()))
                                          : QString()));
    }
}

Result<> takeImages(const LearnRequest& request, Embedder& embedder, const Job& job,
                    const SkipReporter& skipped, Run& run)
{
    TRY_ASSIGN(const auto groupBy, GroupBy::read(run.settings.groupBy, request.roots));
    run.warn("unmatched_paths", groupBy.warning);
    // Picks go first, so that useless ones show before the long wait.
    TRY_ASSIGN(const Embedded& picks, embedder.embed(request.picks, job, {skipped}));
    run.embedded += picks.computed;
    TRY(takePicks(request.picks, picks, run));
    TRY_ASSIGN(const Embedded& pool, request.quick && !run.shift
                                         ? Embedded{request.catalog->embedded.files}
                                         : embedder.embed(request.pool, job, {skipped}));
    run.embedded += pool.computed;
    TRY(takePool(request, pool, run));
    TRY(run.shift ? groupForDrift(groupBy, embedder, job, run)
                  : groupForFind(request, groupBy, embedder, job, run));
    run.grouping.poolGroups = countGroups(run.images);
    run.grouping.pickGroups = countGroups(run.picks);
    return {};
}

Result<GroupedFeatures> referenceOf(const Run& run, const Embedder& embedder)
{
    QByteArrayList hashes;
    std::ranges::transform(run.picks, std::back_inserter(hashes), &RunImage::hash);
    return embedder.features(hashes).transform(
        [&](const Features& features) { return GroupedFeatures{features, groupIdsOf(run.picks)}; });
}

Result<TrainingSet> gatherTrainingSet(const LearnRequest& request, const Embedder& embedder,
                                      const Run& run)
{
    TrainingSet set;
    const Catalog* catalog = usableCatalog(request, run);
    assignRows(run, catalog == nullptr ? inOrderOfHashes(run) : catalog->imageOf, set);
    TrainingInput& input = set.input;
    QByteArrayList pickHashes;
    for (const RunImage& pick : run.picks) {
        if (isSteered(request.marks.value(pick.path).origin)) {
            input.steered.insert(pickHashes.size());
        }
        pickHashes << pick.hash;
    }
    QByteArrayList poolHashes;
    QStringList randomOrder;
    for (const qsizetype i : std::as_const(set.imageOf)) {
        if (run.images[i].picked) {
            input.picksInPool[poolHashes.size()] = pickWith(run, run.images[i].hash);
        }
        if (!poolHashes.endsWith(run.images[i].hash)) {
            randomOrder << run.images[i].path;
        }
        poolHashes << run.images[i].hash;
    }
    const auto pool = embedder.features(catalog == nullptr ? poolHashes : QByteArrayList());
    const auto positives = embedder.features(pickHashes);
    if (!pool || !positives) {
        return passOn(pool ? positives : pool);
    }
    if (catalog == nullptr) {
        input.pool = *pool;
    } else {
        input.pool = catalog->index.features;
        input.space = catalog->index.space;
    }
    input.poolGroups = groupIdsOf(run.images, set.imageOf);
    input.positiveGroups = groupIdsOf(run.picks);
    input.falseFlags = run.settings.falseFlags;
    for (const Correction& correction : run.corrections) {
        if (isSteered(request.marks.value(run.images[correction.row].path).origin)) {
            input.steeredRows.insert(set.rowOf[correction.row]);
        }
    }
    input.sample = countSample(randomOrder, request.marks);
    input.resultOnly = request.quick;
    input.positives = *positives;
    input.parts = embedder.encoder().parts();
    input.prior = run.settings.prior;
    input.seed = run.settings.seed;
    input.device = run.settings.encoder.device;
    input.task = run.settings.task;
    input.steering = {correctionsByRow(run, set), request.leastStep, request.mostStep};
    set.hashes = pickHashes + poolHashes;
    set.embedder = &embedder;
    set.keepsCheckpoint = request.keepsCheckpoint;
    return addNetwork(set).transform([&] { return std::move(set); });
}

} // namespace kindred
