#include "workflows/batch.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/locations.h"
#include "export/features.h"
#include "images/changes.h"
#include "images/levels.h"
#include "project/runformat.h"
#include "workflows/reference.h"
#include "workflows/truth.h"

#include <QDir>
#include <QJsonDocument>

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
        return readImageList(source, {root},
                             task == Task::Find ? ListUse::Picks : ListUse::Reference);
    }
    return scanFolder(normalPath(source), job).transform([](const Scan& scan) {
        ImageList list{{}, scan.passedOver.warning()};
        for (const QString& image : scan.images) {
            list.labels.insert(image, Label::Positive);
        }
        return list;
    });
}

/// Drift's examples get `Label::Reference`.
Result<Marks> readLabels(const BatchRun& request, const QString& root, const Job& job,
                         QStringList& warnings)
{
    Marks labels;
    for (const QString& source : request.positives) {
        const auto list = readPositives(source, root, request.settings.task, job);
        if (!list) {
            return passOn(list);
        }
        for (const auto& [path, label] : list->labels.asKeyValueRange()) {
            if (labels.value(path, {label}).label != label) {
                return fail("%1 contradicts an earlier list about %2.", source, path);
            }
        }
        labels.insert(list->marks());
        warnings << list->warning;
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

/// The list of groups, if a value of `RunSettings::groupBy` names one.
QStringList listsIn(const QString& groupBy)
{
    return groupByNames().contains(groupBy) ? QStringList() : QStringList{groupBy};
}

Result<> checkDelivery(const Delivery& delivery, const QStringList& inputs, const QString& root)
{
    const QString& project = delivery.projectFile;
    return checkTargets(delivery.exports, inputs + QStringList{delivery.truthFile, project}, {root})
        .and_then([&] {
            return QFileInfo(project).size() > 0
                       ? Project::open(project).transform([](const Project&) {})
                       : Result<>();
        })
        .and_then([&] { return project.isEmpty() ? Result<>() : checkWritable(project); });
}

RunSettings withProjectsPreparation(const BatchRun& request)
{
    RunSettings settings = request.settings;
    if (const auto project = Project::reopen(request.delivery.projectFile)) {
        const Preparation recorded = project->preparation();
        auto& [crop, white] = settings.encoder.preparation;
        crop = request.cropGiven ? crop : recorded.crop;
        white = white ? white : recorded.white;
    }
    return settings;
}

Result<ImageList> readTruth(const Delivery& delivery, const QString& root)
{
    return TruthSource{delivery.truthFile}.read({}, {root});
}

/// A reference that was named as a folder stays one, so that files added to it later count too.
Result<> addExamples(Project& project, const Run& run, Marks labels)
{
    const Question question = run.question;
    QStringList folders = referenceFolders(project);
    for (const QString& source : run.sources) {
        if (run.shift && QFileInfo(source).isDir()) {
            folders << source;
            labels.removeIf(
                [&](Marks::iterator label) { return isInside(label.key(), folders.last()); });
            if (auto added = project.addFolder(folders.last()); !added) {
                return added;
            }
        }
    }
    QList<LabelChange> changes;
    const Marks present = project.labels(question).value_or(Marks());
    for (const auto& [path, mark] : labels.asKeyValueRange()) {
        if (present.value(path).label != mark.label) {
            changes << LabelChange{path, mark};
        }
    }
    return project.setLabels(question, changes).and_then([&] {
        return setReferenceFolders(project, folders);
    });
}

/// Or the window would embed the pool again, with its usual encoder.
Result<> keepFirstSettings(Project& project, const Run& run)
{
    const QString name = settingFor(run.question);
    return run.applied || !project.setting(name).value_or("").isEmpty()
               ? Result<>()
               : project.setSetting(name, QJsonDocument(toJson(run.settings)).toJson());
}

Result<> addToProject(const Delivery& delivery, Findings& findings)
{
    auto project = Project::openOrCreate(delivery.projectFile);
    if (!project) {
        return passOn(project);
    }
    Run run = findings.run;
    if (!run.applied) {
        run.settings.encoder.name = lastingName(run.settings.encoder);
    }
    auto question = Result<Question>(run.question);
    if (!delivery.conceptName.isEmpty()) {
        question = ensureConcept(*project, delivery.conceptName);
    } else if (run.applied && !run.shift) {
        question = ensureConcept(*project, conceptNameFor(run.applied->model));
    }
    return question
        .and_then([&](Question chosen) {
            run.question = chosen;
            return project->addFolder(findings.roots.first());
        })
        .and_then([&] { return addExamples(*project, run, findings.marks); })
        .and_then([&] { return keepFirstSettings(*project, run); })
        .and_then([&] {
            return run.applied ? Result<>()
                               : project->setPreparation(run.settings.encoder.preparation);
        })
        .and_then([&] {
            return delivery.truthFile.isEmpty()
                       ? Result<>()
                       : project->setSetting(truthSetting(run.question),
                                             TruthSource{normalPath(delivery.truthFile)}.encode());
        })
        .and_then([&] { return project->addRun(run); })
        .and_then([&](qint64 id) {
            run.id = id;
            return project->runs();
        })
        .and_then([&](const QList<Run>& history) {
            findings.batches = batchesLike(run, history);
            return project->setQuestion(run.question);
        });
}

/// One output that fails does not cost the others.
Result<BatchOutcome> deliver(Findings findings, const ImageList& truth, const Delivery& delivery,
                             const Job& job)
{
    Run& run = findings.run;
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
    const auto kept =
        delivery.projectFile.isEmpty() ? Result<>() : addToProject(delivery, findings);
    const auto written = exportFindings(findings, delivery.exports, delivery.draw, job);
    return kept.and_then([&] { return written; }).transform([&](const Exported&) {
        return BatchOutcome{run, labelsOf(findings.marks), quality};
    });
}

} // namespace

Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job)
{
    const QString root = normalPath(request.pool);
    const auto scan =
        checkSettings(request.settings, methods)
            .and_then([&] {
                return checkDelivery(request.delivery,
                                     request.positives + listsIn(request.settings.groupBy), root);
            })
            .and_then([&] { return scanFolder(root, job); });
    if (!scan) {
        return passOn(scan);
    }
    QStringList warnings;
    const auto labels = readLabels(request, root, job, warnings);
    const auto truth =
        labels.and_then([&](const Marks&) { return readTruth(request.delivery, root); });
    if (!truth) {
        return passOn(truth);
    }

    FileHashes hashes;
    LearnRequest work = requestFor(scan->images, *labels, withProjectsPreparation(request));
    std::ranges::transform(request.positives, std::back_inserter(work.sources), normalPath);
    work.roots = {root};
    std::ranges::copy_if(work.sources, std::back_inserter(work.roots),
                         [](const QString& source) { return QFileInfo(source).isDir(); });
    auto run = learn(work, methods, hashes, job);
    if (!run || job.stop.stop_requested()) {
        return run ? stopped() : passOn(run);
    }
    run->pool = root;
    run->passedOver = scan->passedOver;
    run->warn("passed_over", scan->passedOver.warning());
    run->warn("examples_left_out", warnings);
    run->warn("folder_changed", changesDuring(*scan, root, job));
    if (job.stop.stop_requested()) {
        return stopped();
    }
    return deliver({*run, *labels, {root}}, *truth, request.delivery, job);
}

Result<BatchOutcome> batchScore(const ApplyRequest& request, const Delivery& delivery,
                                const Job& job)
{
    const QString root = normalPath(request.batches.first());
    QStringList inputs = listsIn(request.groupBy.value_or(RunSettings().groupBy));
    for (const QFileInfo& file : QDir(request.model).entryInfoList(QDir::Files)) {
        inputs << file.filePath();
    }
    return checkDelivery(delivery, inputs, root)
        .and_then([&] { return readTruth(delivery, root); })
        .and_then([&](const ImageList& truth) {
            FileHashes hashes;
            Run run;
            return applySaved(request, hashes, job, [&](const Run& scored) { run = scored; })
                .and_then([&] { return deliver({run, {}, {root}}, truth, delivery, job); });
        });
}

Result<BatchExportOutcome> batchExport(const BatchExport& request, const Job& job)
{
    const auto project = Project::open(request.projectFile);
    const bool measured =
        request.exports.needsPlots() || request.exports.targets.contains(Output::ModelFolder);
    return project.and_then(&Project::folders)
        .and_then([&](const QStringList& roots) {
            return checkTargets(request.exports, {request.projectFile}, roots);
        })
        .and_then([&] {
            return request.conceptName.isEmpty() ? project->question()
                                                 : conceptNamed(*project, request.conceptName);
        })
        .and_then([&](Question question) {
            return findingsIn(*project, question, request.run, measured);
        })
        .and_then([&](const Findings& findings) {
            return exportFindings(findings, request.exports, request.draw, job)
                .transform([&](const Exported& exported) {
                    return BatchExportOutcome{exported, findings.run.id};
                });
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
    const auto levels = scan.and_then([&](const Scan& found) {
        return surveyLevels(found.images, encoder.preparation.white, job);
    });
    const auto pool = levels.and_then([&](const Levels& found) {
        encoder.preparation.white = found.white;
        return embedPool(scan->images, encoder, hashes, job);
    });
    auto embedded = pool.and_then(EmbedOutcome::of);
    if (!embedded) {
        return passOn(embedded);
    }
    if (embedded->paths.isEmpty() && !pool->paths.isEmpty()) {
        return noneReadable(root, embedded->skipped.firstKey(), embedded->skipped.first());
    }
    const auto written = file.isEmpty()
                             ? Result<>()
                             : writeFeatures(file, embedded->features, embedded->paths, root);
    // A shard cannot know what the others need.
    const bool trims = request.shard.count == 1 && embedded->computed > 0;
    QStringList warnings{scan->passedOver.warning(), trims ? pool->embedder->trim() : QString()};
    warnings << levels->warnings;
    if (trims) {
        warnings << changesDuring(*scan, root, job);
    }
    warnings.removeAll(QString());
    return written.transform([&] {
        return BatchEmbedOutcome{std::move(*embedded), root, warnings, encoder.preparation,
                                 scan->passedOver};
    });
}

} // namespace kindred
