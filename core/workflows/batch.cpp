#include "workflows/batch.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/locations.h"
#include "export/features.h"
#include "export/scores.h"
#include "images/scanner.h"
#include "workflows/batchexport.h"
#include "workflows/reference.h"

#include <QFileInfo>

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
    if (info.isFile() && imageSuffixes().contains(info.suffix().toLower())) {
        return ImageList{{{normalPath(source), Label::Positive}}, {}};
    }
    if (!info.isDir()) {
        return readImageList(source, {root},
                             task == Task::Find ? ListUse::Picks : ListUse::Reference);
    }
    return scanFolder(normalPath(source), job).transform([](const Scan& scan) {
        ImageList list{{}, scan.warning()};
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

Result<> checkOutputs(const BatchRun& request)
{
    for (const QString& other :
         request.positives + QStringList{request.truthFile, request.projectFile}) {
        if (!other.isEmpty() && !request.scoresFile.isEmpty() &&
            isSameFile(request.scoresFile, other)) {
            return misuse("The scores would overwrite %1. Choose another name for them.", other);
        }
    }
    if (QFileInfo(request.projectFile).size() > 0) {
        if (const auto project = Project::open(request.projectFile); !project) {
            return passOn(project);
        }
    }
    for (const QString& file : {request.projectFile, request.scoresFile}) {
        if (auto writable = file.isEmpty() ? Result<>() : checkWritable(file); !writable) {
            return writable;
        }
    }
    return {};
}

/// A reference that was named as a folder stays one, so that files added to it later count too.
Result<> addExamples(Project& project, const BatchRun& request, Question question, Marks labels)
{
    const Task task = request.settings.task;
    QStringList folders = referenceFolders(project);
    for (const QString& source : request.positives) {
        if (task == Task::Drift && QFileInfo(source).isDir()) {
            folders << normalPath(source);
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

Result<> addToProject(const BatchRun& request, const BatchOutcome& outcome, const Marks& marks)
{
    auto project = Project::openOrCreate(request.projectFile);
    if (!project) {
        return passOn(project);
    }
    Run run = outcome.run;
    const auto question =
        request.conceptName.isEmpty()
            ? run.question
            : conceptNamed(*project, request.conceptName).or_else([&](const Error&) {
                  return project->addConcept(request.conceptName);
              });
    return question
        .and_then([&](Question chosen) {
            run.question = chosen;
            return project->addFolder(outcome.root);
        })
        .and_then([&] { return addExamples(*project, request, run.question, marks); })
        .and_then([&] { return project->addRun(run); })
        .and_then([&](qint64) { return project->setQuestion(run.question); });
}

/// One output that fails does not cost the other.
Result<> writeOutputs(const BatchRun& request, const BatchOutcome& outcome, const Marks& marks)
{
    const auto kept =
        request.projectFile.isEmpty() ? Result<>() : addToProject(request, outcome, marks);
    const auto written = request.scoresFile.isEmpty() ? Result<>()
                                                      : writeScores(request.scoresFile, outcome.run,
                                                                    outcome.labels, outcome.root);
    return kept ? written : kept;
}

} // namespace

Result<BatchOutcome> batchRun(const BatchRun& request, const MethodRegistry& methods,
                              const Job& job)
{
    const QString root = normalPath(request.pool);
    const auto scan = checkSettings(request.settings, methods)
                          .and_then([&] { return checkOutputs(request); })
                          .and_then([&] { return scanFolder(root, job); });
    if (!scan) {
        return passOn(scan);
    }
    QStringList warnings{scan->warning()};
    const auto labels = readLabels(request, root, job, warnings);
    if (!labels) {
        return passOn(labels);
    }
    const auto truth = request.truthFile.isEmpty()
                           ? ImageList()
                           : readImageList(request.truthFile, {root}, ListUse::Truth);
    if (!truth) {
        return passOn(truth);
    }

    FileHashes hashes;
    const auto run =
        learn(requestFor(scan->images, *labels, request.settings), methods, hashes, job);
    if (!run || job.stop.stop_requested()) {
        return run ? stopped() : passOn(run);
    }
    BatchOutcome outcome{*run, root, labelsOf(*labels), measureRun(*run, truth->labels)};
    warnings << truth->warning;
    if (!request.truthFile.isEmpty() && !outcome.quality) {
        warnings
            << u"Nothing was measured: apart from the examples, %1 must label images of the pool "
               "as both 1 and 0."_s.arg(request.truthFile);
    }
    warnings.removeAll(QString());
    outcome.run.warnings = warnings + run->warnings;
    return writeOutputs(request, outcome, *labels).transform([&] { return outcome; });
}

Result<BatchEmbedOutcome> batchEmbed(const BatchEmbed& request, const Job& job)
{
    const QString root = normalPath(request.folder);
    const QString& file = request.featuresFile;
    const auto scan =
        checkEncoder(request.encoder)
            .and_then([&] { return file.isEmpty() ? Result<>() : checkWritable(file); })
            .and_then([&] { return scanFolder(root, job); });
    if (!scan) {
        return passOn(scan);
    }
    QStringList paths;
    for (qsizetype i = request.shard; i < scan->images.size(); i += request.shards) {
        paths << scan->images[i];
    }
    FileHashes hashes;
    auto embedded = embedFiles({paths, request.encoder, !file.isEmpty()}, hashes, job);
    if (!embedded) {
        return passOn(embedded);
    }
    if (embedded->paths.isEmpty() && !paths.isEmpty()) {
        return fail("None of the files in %1 could be read. The first is %2: %3.", root,
                    embedded->skipped.firstKey(), embedded->skipped.first());
    }
    const auto written = file.isEmpty()
                             ? Result<>()
                             : writeFeatures(file, embedded->features, embedded->paths, root);
    QStringList warnings{scan->warning()};
    warnings.removeAll(QString());
    return written.transform(
        [&] { return BatchEmbedOutcome{std::move(*embedded), root, warnings}; });
}

} // namespace kindred
