#include "batch/batch.h"

#include "base/errors.h"
#include "batch/batchproject.h"
#include "dataset/changes.h"
#include "dataset/containers/container.h"
#include "dataset/lists/coco.h"
#include "dataset/rangesurvey.h"
#include "dataset/truth.h"
#include "features/importedfeatures.h"
#include "features/npy.h"
#include "models/modelfolder.h"
#include "pipeline/learn.h"
#include "pipeline/settingscheck.h"
#include "platform/paths.h"
#include "project/classlists.h"
#include "project/inputfiles.h"
#include "report/featurefile.h"
#include "results/measures.h"
#include "results/sortresults.h"

#include <QDir>
#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<ImageList> readPositives(const QString& source, const QString& root, const BatchRun& request,
                                const Job& job)
{
    const Task task = request.settings.task;
    const QFileInfo info(source);
    if (!QFileInfo::exists(fileOf(source))) {
        return fail(task == Task::Find ? "There is no usable positive: %1 does not exist."
                                       : "The reference %1 does not exist.",
                    source);
    }
    const auto allPositive = [](const Items& items, const QString& warning) {
        ImageList list{{}, warning};
        for (const ItemId item : items) {
            list.labels.insert(item, Label::Positive);
        }
        return list;
    };
    if (!info.isDir() && hasImageOrVideoSuffix(fileOf(source))) {
        const Items items = itemsAt(normalPath(source), job.stop);
        return items.isEmpty() ? fail("%1 has no such frame or page.", source)
                               : Result<ImageList>(allPositive(items, {}));
    }
    if (info.isFile() && isCocoFile(source) && task == Task::Find) {
        return readCoco(normalPath(source), {root}, request.delivery.conceptName);
    }
    if (!info.isDir()) {
        return readImageList(normalPath(source), {root},
                             task == Task::Find ? ListUse::Picks : ListUse::Reference);
    }
    TRY_ASSIGN(const Scan& scan, scanFolder(normalPath(source), job));
    return allPositive(scan.images, scan.passedOver.warning());
}

/// Drift's examples get `Label::Reference`.
Result<Marks> readLabels(const BatchRun& request, const QString& root, const Job& job,
                         QStringList& warnings)
{
    Marks labels;
    for (const QString& source : request.positives) {
        TRY_ASSIGN(const auto list, readPositives(source, root, request, job));
        for (const auto& [item, label] : list.labels.asKeyValueRange()) {
            if (labels.value(item, {label}).label != label) {
                return fail("%1 contradicts an earlier list about %2.", source, item.path());
            }
        }
        for (const auto& [item, mark] : list.marks().asKeyValueRange()) {
            labels.insert(item, {mark.label, mark.origin, labels.value(item).boxes + mark.boxes});
        }
        warnings << list.warning;
    }
    if (request.settings.words.isEmpty() && request.settings.detections.isEmpty() &&
        !std::ranges::contains(labels, Label::Positive, &Mark::label)) {
        return fail("There is no usable positive: every row of %1 is labelled 0.",
                    request.positives.join(u", "_s));
    }
    if (request.settings.task == Task::Drift) {
        std::ranges::fill(labels, Mark{Label::Reference, Origin::Import});
    }
    return labels;
}

Result<BatchProject> checkDelivery(const Delivery& delivery, const QStringList& inputs,
                                   const QString& root, FileHashes& hashes)
{
    TRY_ASSIGN(const BatchProject& project, BatchProject::open(delivery, hashes));
    return checkTargets(delivery.exports,
                        inputs + project.inputFiles() + QStringList{delivery.truthFile}, {root})
        .transform([&] { return project; });
}

RunSettings withPreparation(const BatchRun& request, const Preparation& recorded)
{
    RunSettings settings = request.settings;
    auto& [crop, rendering] = settings.encoder.preparation;
    crop = request.cropGiven ? crop : recorded.crop;
    rendering.bands = request.bandsGiven ? rendering.bands : recorded.rendering.bands;
    if (!rendering.range && rendering.bands == recorded.rendering.bands) {
        rendering.range = recorded.rendering.range;
    }
    return settings;
}

/// The truth file of a command, if it has one.
struct Truth {
    Labels labels{};
    /// In Sort, in place of those.
    QHash<ItemId, QStringList> classes{};
    QStringList warnings{};
};

Result<Truth> readTruth(const Delivery& delivery, const QString& root, bool ofSort, const Job& job)
{
    if (ofSort && !delivery.truthFile.isEmpty()) {
        TRY_ASSIGN(const ClassList list,
                   readClassLists({delivery.truthFile}, {root}, {.overlap = true}, job));
        return Truth{{}, list.classesOfImages(), list.warnings};
    }
    TRY_ASSIGN(const ImageList list, TruthSource{delivery.truthFile}.read({}, {root}));
    return Truth{list.labels, {}, {list.warning}};
}

/// All of a training command's input but its labels, checked and ready.
struct RunInput {
    QString root;
    /// The lists and folders of examples, and the root with those of them that are folders.
    QStringList sources;
    QStringList roots;
    BatchProject project;
    Scan scan;
    RunSettings settings;
};

/// `hashes` must outlive the result.
Result<RunInput> readRunInput(const BatchRun& request, const MethodRegistry& methods,
                              FileHashes& hashes, const Job& job)
{
    const QString root = normalPath(request.pool);
    QStringList sources;
    std::ranges::transform(request.positives, std::back_inserter(sources), normalPath);
    QStringList roots{root};
    std::ranges::copy_if(sources, std::back_inserter(roots),
                         [](const QString& source) { return QFileInfo(source).isDir(); });
    TRY(checkSettings(request.settings, methods));
    QStringList inputs = request.positives + filesReadBy(request.settings) + request.featureFiles;
    std::ranges::transform(request.featureFiles, std::back_inserter(inputs), rowListFor);
    TRY_ASSIGN(const BatchProject project, checkDelivery(request.delivery, inputs, root, hashes));
    TRY_ASSIGN(const Scan scan, scanFolder(root, job));
    return RunInput{root,    sources, roots,
                    project, scan,    withPreparation(request, project.preparation())};
}

Result<> chooseFeatures(const BatchRun& request, RunInput& input)
{
    if (!request.featureFiles.isEmpty()) {
        TRY_ASSIGN(input.settings.encoder,
                   chooseFeatureFiles(input.settings.encoder, request.featureFiles, input.roots));
    }
    return {};
}

/// `warnings` are about the examples.
Result<Run> learnFromInput(LearnRequest work, const RunInput& input, const QStringList& warnings,
                           const MethodRegistry& methods, FileHashes& hashes, const Job& job)
{
    work.roots = input.roots;
    TRY_ASSIGN(Run run, learn(work, methods, hashes, job));
    run.poolFolder = input.root;
    run.passedOver = input.scan.passedOver;
    run.warn("passed_over", input.scan.passedOver.warning());
    run.warn("examples_left_out", warnings);
    run.warn("folder_changed", changesDuring(input.scan, input.root, contentOf(run, hashes), job));
    return job.stop.stop_requested() ? stopped() : Result<Run>(std::move(run));
}

Findings findingsOfSort(const Run& run, const SortLabels& labels, const QString& root)
{
    Findings findings{run, {}, {root}};
    findings.setSortLabels(labels);
    return findings;
}

/// One output that fails does not cost the others.
Result<BatchOutcome> deliver(Findings findings, const Truth& truth, const Delivery& delivery,
                             BatchProject& project, const QStringList& sources, const Job& job)
{
    Run& run = findings.run;
    project.warn(run);
    findings.truth = truth.labels;
    findings.classTruth = truth.classes;
    findings.conceptName = run.applied && !run.isSort() && !run.isDrift()
                               ? conceptNameFor(run.applied->model)
                               : delivery.conceptName;
    const auto quality = measureRun(run, truth.labels);
    run.warn("unmatched_paths", truth.warnings);
    if (!delivery.truthFile.isEmpty() && run.isSort() &&
        !measureSort(run, findings.sortLabels, truth.classes)) {
        run.warn(
            "not_measured",
            u"Nothing was measured: apart from the examples, %1 must give images of the pool their classes."_s
                .arg(delivery.truthFile));
    } else if (!delivery.truthFile.isEmpty() && !run.isSort() && !quality) {
        run.warn(
            "not_measured",
            u"Nothing was measured: apart from the examples, %1 must label images of the pool as both 1 and 0."_s
                .arg(delivery.truthFile));
    }
    const auto kept = project.add(sources, findings);
    const auto written = exportFindings(findings, delivery.exports, delivery.draw, job);
    TRY(kept);
    TRY(written);
    return BatchOutcome{findings, quality, disclosuresOf(written->keys(), run)};
}

} // namespace

Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job)
{
    FileHashes hashes;
    TRY_ASSIGN(RunInput input, readRunInput(request, methods, hashes, job));
    QStringList warnings;
    TRY_ASSIGN(const Marks listed, readLabels(request, input.root, job, warnings));
    TRY_ASSIGN(const Truth truth, readTruth(request.delivery, input.root, false, job));
    TRY(chooseFeatures(request, input));

    const Task task = input.settings.task;
    QString taskName = request.delivery.conceptName;
    if (task == Task::Drift && taskName.isEmpty()) {
        TRY_ASSIGN(taskName, input.project.referenceNameFor(input.roots.sliced(1)));
    }
    TRY_ASSIGN(const Marks labels,
               input.project.labelsWith(listed, task, taskName, input.root, job));
    LearnRequest work = requestFor(input.scan.images, labels, input.settings);
    if (!work.hasQuery() && labels != listed) {
        return fail("No example is left to learn from: %1 has another label for each, or is "
                    "auditing it. Pass --overrule to put the list's labels in place of a person's.",
                    request.delivery.projectFile);
    }
    work.sources = labels == listed ? input.sources : QStringList();
    TRY_ASSIGN(const Run run, learnFromInput(work, input, warnings, methods, hashes, job));
    return deliver({run, labels, {input.root}}, truth, request.delivery, input.project,
                   input.sources, job);
}

Result<BatchOutcome> batchSort(const BatchRun& request, const MethodRegistry& methods,
                               const Job& job)
{
    FileHashes hashes;
    TRY_ASSIGN(RunInput input, readRunInput(request, methods, hashes, job));
    TRY_ASSIGN(const SortLabels present, input.project.classes());
    TRY_ASSIGN(const ClassList listed,
               readClassLists(input.sources, {input.root},
                              {present.names(), request.overlap || present.overlap}, job));
    TRY_ASSIGN(const Truth truth, readTruth(request.delivery, input.root, true, job));
    TRY(chooseFeatures(request, input));

    TRY_ASSIGN(const SortLabels labels, input.project.classesWith(listed.labels, input.root, job));
    LearnRequest work = sortRequestFor(input.scan.images, labels, input.settings);
    if (work.picks.isEmpty()) {
        return failure("No class has an example to learn from. Name some with --labels.");
    }
    const bool asListed = std::ranges::equal(labels.classes, listed.labels.classes, {},
                                             &ClassLabels::marks, &ClassLabels::marks);
    work.sources = asListed ? input.sources : QStringList();
    TRY_ASSIGN(const Run run, learnFromInput(work, input, listed.warnings, methods, hashes, job));
    return deliver(findingsOfSort(run, labels, input.root), truth, request.delivery, input.project,
                   input.sources, job);
}

Result<BatchOutcome> batchScore(const ApplyRequest& request, const Delivery& delivery,
                                const Job& job)
{
    const QString root = normalPath(request.batches.first());
    QStringList inputs = filesReadBy({.groupBy = request.groupBy.value_or(RunSettings().groupBy)});
    for (const QFileInfo& file : QDir(request.model).entryInfoList(QDir::Files)) {
        inputs << file.filePath();
    }
    FileHashes hashes;
    TRY_ASSIGN(BatchProject project, checkDelivery(delivery, inputs, root, hashes));
    const QStringList classes = classesOfModel(request.model);
    TRY_ASSIGN(const Truth truth, readTruth(delivery, root, !classes.isEmpty(), job));
    Run run;
    TRY(applySaved(request, hashes, job, [&](const Run& scored) { run = scored; }));
    if (run.isSort()) {
        TRY_ASSIGN(const SortLabels named,
                   withClasses({.overlap = run.sort.overlap}, classes, nullptr));
        TRY_ASSIGN(const SortLabels labels, project.classesWith(named, root, job));
        return deliver(findingsOfSort(run, labels, root), truth, delivery, project, {}, job);
    }
    const QString taskName = run.isDrift() ? QString() : conceptNameFor(request.model);
    TRY_ASSIGN(const Marks labels, project.labelsWith({}, run.settings.task, taskName, root, job));
    return deliver({run, labels, {root}}, truth, delivery, project, {}, job);
}

Result<BatchEmbedOutcome> batchEmbed(const BatchEmbed& request, const Job& job)
{
    const QString root = normalPath(request.folder);
    const QString& file = request.featuresFile;
    TRY(checkEncoder(request.encoder));
    if (!file.isEmpty()) {
        TRY(checkFeaturesFile(file));
    }
    TRY_ASSIGN(const Scan scan, scanFolder(root, job, {}, request.shard));
    FileHashes hashes;
    const FileSample sample = request.shard.count > 1 ? scan.ofAllShards : FileSample(scan.images);
    TRY_ASSIGN(const ReadySource ready, readySource(request.encoder, sample, hashes, job));
    TRY_ASSIGN(const EmbeddedPool pool, embedPool(scan.images, ready, job));
    TRY_ASSIGN(EmbedOutcome embedded, EmbedOutcome::of(pool));
    if (embedded.items.isEmpty() && !pool.items.isEmpty()) {
        return noneReadable(root, embedded.skipped.firstKey(), embedded.skipped.first());
    }
    if (!file.isEmpty()) {
        TRY(writeFeatures(file, embedded.features, embedded.items, root,
                          [&] { return pool.source->checkIntact(); }));
    }
    // A shard cannot know what the others need.
    const bool trims = request.shard.count == 1 && embedded.computed > 0;
    QStringList warnings{scan.passedOver.warning(), trims ? pool.source->trim() : QString()};
    warnings << ready.rangeWarnings;
    if (trims) {
        warnings << changesDuring(scan, root, pool.content(hashes), job);
    }
    warnings.removeAll(QString());
    return BatchEmbedOutcome{std::move(embedded), root, warnings, ready.encoder.preparation,
                             scan.passedOver};
}

} // namespace kindred
