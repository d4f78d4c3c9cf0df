#include "workflows/intake.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/groups/likeness.h"
#include "workflows/priorsample.h"

#include <QMap>
#include <QSet>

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
    return assignGroups(outside, groupBy, embedder, job, {ofPool})
        .transform([&](const GroupSources& sources) {
            for (const RunImage& pick : std::as_const(outside)) {
                run.picks[pickWith(run, pick.hash)].group = pick.group;
            }
            return sources;
        });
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
    const auto ofReference = assignGroups(run.picks, groupBy, embedder, job);
    const auto spread =
        ofReference.and_then([&](const GroupSources&) { return referenceOf(run, embedder); })
            .and_then(
                [](const GroupedFeatures& reference) { return spreadOf(reference.features); });
    return spread
        .and_then([&](double trusted) {
            return assignGroups(run.images, groupBy, embedder, job, {*ofReference, trusted});
        })
        .transform([&](const GroupSources& ofPool) {
            run.grouping = {ofPool.text(), ofReference->text()};
        });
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

void assignRows(const Run& run, const QList<qsizetype>& order, Intake& intake)
{
    intake.rowOf.fill(-1, run.images.size());
    for (const qsizetype i : order) {
        if (!run.shift || intake.imageOf.isEmpty() ||
            run.images[intake.imageOf.last()].hash != run.images[i].hash) {
            intake.imageOf << i;
        }
        intake.rowOf[i] = intake.imageOf.size() - 1;
    }
}

/// In the order of the rows. Where copies that share a row disagree, an answer beats a veto.
std::vector<Correction> correctionsByRow(const Run& run, const Intake& intake)
{
    std::map<std::int64_t, Correction> byRow;
    for (Correction correction : run.corrections) {
        correction.row = intake.rowOf[correction.row];
        if (!isAnswer(byRow[correction.row].label)) {
            byRow[correction.row] = correction;
        }
    }
    std::vector<Correction> corrections;
    std::ranges::copy(byRow | std::views::values, std::back_inserter(corrections));
    return corrections;
}

Result<> addNetwork(Intake& intake)
{
    const ResolvedEncoder& encoder = intake.embedder->encoder();
    if (encoder.inputSize() == 0) {
        return {};
    }
    NetworkWork& work = intake.input.network.emplace();
    work.read = [embedder = intake.embedder,
                 all = intake.hashes](std::span<const std::int64_t> rows) {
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
    return loadTunedLayers(encoder.checkpoint).transform([&](Model&& layers) {
        work.pretrained = std::move(layers);
    });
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
    const auto groupBy = GroupBy::read(run.settings.groupBy, request.roots);
    if (!groupBy) {
        return passOn(groupBy);
    }
    run.warn("unmatched_paths", groupBy->warning);
    // Picks go first, so that useless ones show before the long wait.
    return embedder.embed(request.picks, job, {skipped})
        .and_then([&](const Embedded& picks) {
            run.embedded += picks.computed;
            return takePicks(request.picks, picks, run);
        })
        .and_then([&] {
            return request.quick && !run.shift ? Embedded{request.catalog->embedded.files}
                                               : embedder.embed(request.pool, job, {skipped});
        })
        .and_then([&](const Embedded& pool) {
            run.embedded += pool.computed;
            return takePool(request, pool, run);
        })
        .and_then([&] {
            return run.shift ? groupForDrift(*groupBy, embedder, job, run)
                             : groupForFind(request, *groupBy, embedder, job, run);
        })
        .transform([&] {
            run.grouping.poolGroups = countGroups(run.images);
            run.grouping.pickGroups = countGroups(run.picks);
        });
}

Result<GroupedFeatures> referenceOf(const Run& run, const Embedder& embedder)
{
    QByteArrayList hashes;
    std::ranges::transform(run.picks, std::back_inserter(hashes), &RunImage::hash);
    return embedder.features(hashes).transform(
        [&](const Features& features) { return GroupedFeatures{features, groupIdsOf(run.picks)}; });
}

Result<Intake> gatherIntake(const LearnRequest& request, const Embedder& embedder, const Run& run)
{
    Intake intake;
    const Catalog* catalog = usableCatalog(request, run);
    assignRows(run, catalog == nullptr ? inOrderOfHashes(run) : catalog->imageOf, intake);
    TrainingInput& input = intake.input;
    QByteArrayList pickHashes;
    for (const RunImage& pick : run.picks) {
        if (isSteered(request.marks.value(pick.path).origin)) {
            input.steered.insert(pickHashes.size());
        }
        pickHashes << pick.hash;
    }
    QByteArrayList poolHashes;
    QStringList randomOrder;
    for (const qsizetype i : std::as_const(intake.imageOf)) {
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
    input.poolGroups = groupIdsOf(run.images, intake.imageOf);
    input.positiveGroups = groupIdsOf(run.picks);
    input.falseFlags = run.settings.falseFlags;
    for (const Correction& correction : run.corrections) {
        if (isSteered(request.marks.value(run.images[correction.row].path).origin)) {
            input.steeredRows.insert(intake.rowOf[correction.row]);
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
    input.steering = {correctionsByRow(run, intake), request.leastStep, request.mostStep};
    intake.hashes = pickHashes + poolHashes;
    intake.embedder = &embedder;
    intake.keepsCheckpoint = request.keepsCheckpoint;
    return addNetwork(intake).transform([&] { return std::move(intake); });
}

} // namespace kindred
