#include "batch/batch.h"

#include "base/errors.h"
#include "batch/batchproject.h"
#include "dataset/changes.h"
#include "dataset/rangesurvey.h"
#include "dataset/truth.h"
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

Result<ImageList> readPositives(const QString& source, const QString& root, Task task,
                                const Job& job)
{
    const QFileInfo info(source);
    if (!info.exists()) {
        return fail(task == Task::Find ? "There is no usable positive: %1 does not exist."
                                       : "The reference %1 does not exist.",
                    source);
    }
    if (info.isFile() && hasImageSuffix(source)) {
        return ImageList{{{normalPath(source), Label::Positive}}, {}};
    }
    if (!info.isDir()) {
        return readImageList(normalPath(source), {root},
                             task == Task::Find ? ListUse::Picks : ListUse::Reference);
    }
    TRY_ASSIGN(const Scan& scan, scanFolder(normalPath(source), job));
    ImageList list{{}, scan.passedOver.warning()};
    for (const QString& image : scan.images) {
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
        TRY_ASSIGN(const auto list, readPositives(source, root, request.settings.task, job));
        for (const auto& [path, label] : list.labels.asKeyValueRange()) {
            if (labels.value(path, {label}).label != label) {
                return fail("%1 contradicts an earlier list about %2.", source, path);
            }
        }
        labels.insert(list.marks());
        warnings << list.warning;
    }
    if (!std::ranges::contains(labels, Label::Positive, &Mark::label)) {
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
    return kept.and_then([&] { return written; }).transform([&](const Exported& exported) {
        return BatchOutcome{run, labelsOf(findings.marks), quality,
                            disclosuresOf(exported.keys(), run)};
    });
}

} // namespace

Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job)
{
    const QString root = normalPath(request.pool);
    FileHashes hashes;
    auto project = checkSettings(request.settings, methods).and_then([&] {
        return checkDelivery(request.delivery,
                             request.positives + listsIn(request.settings.groupBy), root, hashes);
    });
    const auto scan = project.and_then([&](const BatchProject&) { return scanFolder(root, job); });
    QStringList warnings;
    TRY_ASSIGN(const auto listed, scan.and_then([&](const Scan&) {
        return readLabels(request, root, job, warnings);
    }));
    TRY_ASSIGN(const auto truth, readTruth(request.delivery, root));
    TRY_ASSIGN(const auto labels, project->labelsWith(listed, request.settings.task,
                                                      request.delivery.conceptName, root, job));

    LearnRequest work =
        requestFor(scan->images, labels, withPreparation(request, project->preparation()));
    if (work.picks.isEmpty() && labels != listed) {
        return fail("No example is left to learn from: %1 has another label for each, or is "
                    "auditing it. Pass --overrule to put the list's labels in place of a person's.",
                    request.delivery.projectFile);
    }
    QStringList sources;
    std::ranges::transform(request.positives, std::back_inserter(sources), normalPath);
    work.sources = labels == listed ? sources : QStringList();
    work.roots = {root};
    std::ranges::copy_if(sources, std::back_inserter(work.roots),
                         [](const QString& source) { return QFileInfo(source).isDir(); });
    auto run = learn(work, methods, hashes, job);
    if (!run || job.stop.stop_requested()) {
        return run ? stopped() : passOn(run);
    }
    run->pool = root;
    run->passedOver = scan->passedOver;
    run->warn("passed_over", scan->passedOver.warning());
    run->warn("examples_left_out", warnings);
    run->warn("folder_changed", changesDuring(*scan, root, contentOf(*run, hashes), job));
    if (job.stop.stop_requested()) {
        return stopped();
    }
    return deliver({*run, labels, {root}}, truth, request.delivery, *project, sources, job);
}

Result<BatchOutcome> batchScore(const ApplyRequest& request, const Delivery& delivery,
                                const Job& job)
{
    const QString root = normalPath(request.batches.first());
    QStringList inputs = listsIn(request.groupBy.value_or(RunSettings().groupBy));
    for (const QFileInfo& file : QDir(request.model).entryInfoList(QDir::Files)) {
        inputs << file.filePath();
    }
    FileHashes hashes;
    auto project = checkDelivery(delivery, inputs, root, hashes);
    const auto truth =
        project.and_then([&](const BatchProject&) { return readTruth(delivery, root); });
    Run run;
    return truth
        .and_then([&](const ImageList&) {
            return applySaved(request, hashes, job, [&](const Run& scored) { run = scored; });
        })
        .and_then([&] {
            return project->labelsWith({}, run.settings.task, conceptNameFor(request.model), root,
                                       job);
        })
        .and_then([&](const Marks& labels) {
            return deliver({run, labels, {root}}, *truth, delivery, *project, {}, job);
        });
}

Result<BatchEmbedOutcome> batchEmbed(const BatchEmbed& request, const Job& job)
{
    const QString root = normalPath(request.folder);
    const QString& file = request.featuresFile;
    const auto scan =
        checkEncoder(request.encoder)
            .and_then([&] { return file.isEmpty() ? Result<>() : checkFeaturesFile(file); })
            .and_then([&] { return scanFolder(root, job, {}, request.shard); });
    FileHashes hashes;
    EncoderChoice encoder = request.encoder;
    Rendering& rendering = encoder.preparation.rendering;
    const auto survey = scan.and_then([&](const Scan& found) {
        return surveyRange(request.shard.count > 1 ? found.ofAllShards : FileSample(found.images),
                           rendering, job);
    });
    const auto pool = survey.and_then([&](const RangeSurvey& found) {
        rendering.range = found.range;
        return embedPool(scan->images, encoder, hashes, job);
    });
    TRY_ASSIGN(auto embedded, pool.and_then(EmbedOutcome::of));
    if (embedded.paths.isEmpty() && !pool->paths.isEmpty()) {
        return noneReadable(root, embedded.skipped.firstKey(), embedded.skipped.first());
    }
    const auto written = file.isEmpty()
                             ? Result<>()
                             : writeFeatures(file, embedded.features, embedded.paths, root,
                                             [&] { return pool->embedder->checkIntact(); });
    // A shard cannot know what the others need.
    const bool trims = request.shard.count == 1 && embedded.computed > 0;
    QStringList warnings{scan->passedOver.warning(), trims ? pool->embedder->trim() : QString()};
    warnings << survey->warnings;
    if (trims) {
        warnings << changesDuring(*scan, root, pool->content(hashes), job);
    }
    warnings.removeAll(QString());
    return written.transform([&] {
        return BatchEmbedOutcome{std::move(embedded), root, warnings, encoder.preparation,
                                 scan->passedOver};
    });
}

} // namespace kindred
