#include "workflows/batchexport.h"

#include "base/errors.h"
#include "workflows/inputfiles.h"
#include "workflows/labelmatch.h"
#include "workflows/learn.h"
#include "workflows/recallgoal.h"
#include "workflows/reference.h"
#include "workflows/runassets.h"
#include "workflows/runfacts.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// It has no images if the question has had no run.
Result<Run> chosenRun(const Project& project, const BatchExport& request)
{
    if (request.run) {
        return project.run(*request.run);
    }
    const auto question = request.conceptName.isEmpty()
                              ? project.question()
                              : conceptNamed(project, request.conceptName);
    return question.and_then([&](Question) { return project.runs(); })
        .and_then([&](const QList<Run>& history) {
            const auto newest = std::ranges::find(history, *question, &Run::question);
            Run none;
            none.question = *question;
            return newest == history.end() ? none : project.run(newest->id);
        });
}

/// The reference of a command's run is the one that it was given, and that of the window's is the
/// project's.
Result<> addReference(const Project& project, const Run& old, LearnRequest& request)
{
    const Labels labels = labelsOf(request.marks);
    if (!old.pool.isEmpty()) {
        request.picks.removeIf(
            [&](const QString& path) { return request.marks[path].origin == Origin::Import; });
        std::ranges::copy_if(pathsOf(old.picks), std::back_inserter(request.picks),
                             [&](const QString& path) {
                                 return labels.value(path, Label::Reference) == Label::Reference;
                             });
        request.picks.removeDuplicates();
        return {};
    }
    return referenceFolders(project).transform([&](const QStringList& folders) {
        request.picks = referenceIn(labels, folders, request.pool);
        request.pool.removeIf([&](const QString& path) {
            return labelIn(labels, folders, path) == Label::Reference;
        });
    });
}

/// The run again, on the folders and the labels as they are now.
Result<Run> relearned(const Project& project, const Findings& old, const QStringList& roots,
                      const MethodRegistry& methods, FileHashes& hashes, const Job& job)
{
    QStringList images;
    for (const QString& root : roots) {
        const auto scan = scanFolder(root, job);
        if (!scan) {
            return passOn(scan);
        }
        images << scan->images;
    }
    RunSettings settings = withoutIgnoredOptions(old.run.settings, methods);
    settings.encoder.device = encoderChoiceOf(old.run).device;
    LearnRequest request = requestFor(images, old.marks, settings);
    request.question = old.run.question;
    request.roots = roots;
    return (old.run.shift ? addReference(project, old.run, request) : Result<>())
        .and_then([&] { return learn(request, methods, hashes, job); })
        .and_then([&](Run run) -> Result<Run> {
            run.pool = old.run.pool;
            if (old.run.threshold != old.run.ownThreshold) {
                run.threshold = old.run.threshold;
            }
            return job.stop.stop_requested() ? stopped() : Result<Run>(run);
        });
}

Result<> keepRecallGoal(const Project& project, Findings& findings)
{
    return RecallGoal::Goal::load(project, findings.run.question)
        .and_then([&](const std::optional<RecallGoal::Goal>& goal) -> Result<> {
            Findings measured = findings;
            return !goal ? Result<>() : addMeasures(project, measured).transform([&] {
                const double audited =
                    thresholdForRecall(measured.audit, goal->recall, goal->surely);
                findings.run.threshold =
                    audited > 0 ? audited : goal->thresholdByShare(Ranking::of(findings.run));
            });
        });
}

Result<> bringUpToDate(const Project& project, const MatchedLabels& labels,
                       const MethodRegistry& methods, FileHashes& hashes, const Job& job,
                       Findings& findings, BatchExportOutcome& outcome)
{
    const QString id = QString::number(findings.run.id);
    const QStringList roots =
        findings.run.pool.isEmpty() ? findings.roots : QStringList{findings.run.pool};
    if (!std::ranges::all_of(roots, [](const QString& root) { return QFileInfo(root).isDir(); })) {
        outcome.warnings << findings.warnOfMissingFolder();
        return {};
    }
    const auto run = findings.run.settings.encoder.trainsNetwork()
                         ? failure("A network takes too long to train again unasked.")
                         : relearned(project, findings, roots, methods, hashes, job);
    if (!run) {
        return run.error().kind == Error::Kind::Stopped
                   ? stopped()
                   : fail("Run %1 is older than the project's labels, and was not made again. %2 "
                          "Make a new run, or pass --run %1 to export that one as it is.",
                          id, messageOf(run.error()));
    }
    findings.run = *run;
    outcome.retrained = true;
    outcome.warnings << run->warnings;
    return keepRecallGoal(project, findings).transform([&] {
        const auto saved = Project::open(project.path()).and_then([&](Project writable) {
            // A working copy of an older format may have numbered its labels in another way.
            return readLabelsToMatch(writable)
                .and_then([&](const LabelsToMatch& stored) {
                    return labels.amended.isEmpty()
                               ? MatchedLabels()
                               : matchLabels(stored, hashes, lookupIn(stored.roots, hashes, job),
                                             job);
                })
                .and_then(
                    [&](const MatchedLabels& own) { return writable.amendLabels(own.amended); })
                .and_then([&] { return writable.addRun(findings.run); });
        });
        findings.run.id = saved.value_or(0);
        if (!saved) {
            outcome.warnings << u"The new run is not saved. "_s + messageOf(saved.error());
        }
    });
}

} // namespace

Result<BatchExportOutcome> batchExport(const BatchExport& request, const MethodRegistry& methods,
                                       const Job& job)
{
    const ExportRequest& exports = request.exports;
    FileHashes hashes;
    const auto project = Project::open(request.projectFile, Project::Access::Read);
    const auto stored = project.and_then(readLabelsToMatch);
    const auto run = stored.and_then([&](const LabelsToMatch&) { return inputFilesOf(*project); })
                         .and_then([&](const QStringList& inputs) {
                             return checkTargets(exports, inputs, stored->roots);
                         })
                         .and_then([&] { return chosenRun(*project, request); });
    const auto labels = run.and_then([&](const Run&) {
        return matchLabels(*stored, hashes, lookupIn(stored->roots, hashes, job), job);
    });
    auto findings = labels.and_then([&](const MatchedLabels& matched) {
        return findingsFor(*project, *run, matched.marksOf(run->question));
    });
    if (!findings) {
        return passOn(findings);
    }
    BatchExportOutcome outcome{.exported = {}, .warnings = project->notices()};
    outcome.warnings << labels->warningFor(run->question);
    outcome.warnings.removeAll(QString());
    const bool scored = !run->images.isEmpty();
    if (!scored && exports.needsRun()) {
        return fail("%1", (outcome.warnings + QStringList{kNothingToExport}).join(u' '));
    }
    const bool outdated = scored && !request.run && exports.needsRun() &&
                          (run->pending > 0 || isOlderThanLabels(*run, findings->marks));
    const bool measured =
        scored && (exports.needsPlots() || exports.targets.contains(Output::ModelFolder));
    return (outdated ? bringUpToDate(*project, *labels, methods, hashes, job, *findings, outcome)
                     : Result<>())
        .and_then([&] { return measured ? addMeasures(*project, *findings) : Result<>(); })
        .and_then([&] { return exportFindings(*findings, exports, request.draw, job); })
        .transform([&](const Exported& exported) {
            outcome.exported = exported;
            outcome.run = findings->run.id;
            outcome.disclosures = disclosuresOf(exported.keys(), findings->run);
            return outcome;
        });
}

} // namespace kindred
