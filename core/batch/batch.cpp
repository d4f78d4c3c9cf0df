#include "batch/batch.h"

#include "base/errors.h"
#include "batch/batchproject.h"
#include "dataset/changes.h"
#include "dataset/lists/coco.h"
#include "dataset/rangesurvey.h"
#include "dataset/truth.h"
#include "features/importedfeatures.h"
#include "features/npy.h"
#include "pipeline/learn.h"
#include "pipeline/settingscheck.h"
#include "platform/paths.h"
#include "project/inputfiles.h"
#include "report/featurefile.h"
#include "results/measures.h"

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
    if (!info.exists()) {
        return fail(task == Task::Find ? "There is no usable positive: %1 does not exist."
                                       : "The reference %1 does not exist.",
                    source);
    }
    if (info.isFile() && hasImageSuffix(source)) {
        return ImageList{{{ItemId::of(normalPath(source)), Label::Positive}}, {}};
    }
    if (info.isFile() && isCocoFile(source) && task == Task::Find) {
        return readCoco(normalPath(source), {root}, request.delivery.conceptName);
    }
    if (!info.isDir()) {
        return readImageList(normalPath(source), {root},
                             task == Task::Find ? ListUse::Picks : ListUse::Reference);
    }
    TRY_ASSIGN(const Scan& scan, scanFolder(normalPath(source), job));
    ImageList list{{}, scan.passedOver.warning()};
    for (const ItemId image : scan.images) {
        list.labels.insert(image, Label::Positive);
    }
    return list;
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
    if (request.settings.words.isEmpty() &&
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

Result<ImageList> readTruth(const Delivery& delivery, const QString& root)
{
    return TruthSource{delivery.truthFile}.read({}, {root});
}

/// One output that fails does not cost the others.
Result<BatchOutcome> deliver(Findings findings, const ImageList& truth, const Delivery& delivery,
                             BatchProject& project, const QStringList& sources, const Job& job)
{
    Run& run = findings.run;
    project.warn(run);
    findings.truth = truth.labels;
    findings.conceptName = delivery.conceptName;
    const auto quality = measureRun(run, truth.labels);
    run.warn("unmatched_paths", truth.warning);
    if (!delivery.truthFile.isEmpty() && !quality) {
        run.warn(
            "not_measured",
            u"Nothing was measured: apart from the examples, %1 must label images of the pool as both 1 and 0."_s
                .arg(delivery.truthFile));
    }
    const auto kept = project.add(sources, findings);
    const auto written = exportFindings(findings, delivery.exports, delivery.draw, job);
    TRY(kept);
    TRY(written);
    return BatchOutcome{run, labelsOf(findings.marks), quality,
                        disclosuresOf(written->keys(), run)};
}

} // namespace

Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job)
{
    const QString root = normalPath(request.pool);
    QStringList sources;
    std::ranges::transform(request.positives, std::back_inserter(sources), normalPath);
    QStringList roots{root};
    std::ranges::copy_if(sources, std::back_inserter(roots),
                         [](const QString& source) { return QFileInfo(source).isDir(); });
    FileHashes hashes;
    TRY(checkSettings(request.settings, methods));
    QStringList inputs = request.positives + filesReadBy(request.settings) + request.featureFiles;
    std::ranges::transform(request.featureFiles, std::back_inserter(inputs), rowListFor);
    TRY_ASSIGN(BatchProject project, checkDelivery(request.delivery, inputs, root, hashes));
    TRY_ASSIGN(const Scan scan, scanFolder(root, job));
    QStringList warnings;
    TRY_ASSIGN(const Marks listed, readLabels(request, root, job, warnings));
    TRY_ASSIGN(const ImageList truth, readTruth(request.delivery, root));
    RunSettings settings = withPreparation(request, project.preparation());
    if (!request.featureFiles.isEmpty()) {
        TRY_ASSIGN(settings.encoder,
                   chooseFeatureFiles(settings.encoder, request.featureFiles, roots));
    }
    QString taskName = request.delivery.conceptName;
    if (settings.task == Task::Drift && taskName.isEmpty()) {
        TRY_ASSIGN(taskName, project.referenceNameFor(roots.sliced(1)));
    }
    TRY_ASSIGN(const Marks labels, project.labelsWith(listed, settings.task, taskName, root, job));

    LearnRequest work = requestFor(scan.images, labels, settings);
    if (!work.hasQuery() && labels != listed) {
        return fail("No example is left to learn from: %1 has another label for each, or is "
                    "auditing it. Pass --overrule to put the list's labels in place of a person's.",
                    request.delivery.projectFile);
    }
    work.sources = labels == listed ? sources : QStringList();
    work.roots = roots;
    TRY_ASSIGN(Run run, learn(work, methods, hashes, job));
    run.poolFolder = root;
    run.passedOver = scan.passedOver;
    run.warn("passed_over", scan.passedOver.warning());
    run.warn("examples_left_out", warnings);
    run.warn("folder_changed", changesDuring(scan, root, contentOf(run, hashes), job));
    if (job.stop.stop_requested()) {
        return stopped();
    }
    return deliver({run, labels, {root}}, truth, request.delivery, project, sources, job);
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
    TRY_ASSIGN(const ImageList truth, readTruth(delivery, root));
    Run run;
    TRY(applySaved(request, hashes, job, [&](const Run& scored) { run = scored; }));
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
