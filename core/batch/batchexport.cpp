#include "batch/batchexport.h"

#include "base/errors.h"
#include "pipeline/learn.h"
#include "pipeline/runassets.h"
#include "pipeline/settingscheck.h"
#include "project/inputfiles.h"
#include "project/labelmatch.h"
#include "project/reference.h"
#include "project/tasknames.h"
#include "results/measures.h"
#include "results/sortresults.h"

#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// It has no images if the question has had no run.
Result<Run> chosenRun(const Project& project, const BatchExport& request)
{
    if (request.run) {
        return project.run(*request.run);
    }
    TRY_ASSIGN(TaskId taskId, request.conceptName.isEmpty()
                                  ? project.taskId()
                                  : taskNamed(project, request.conceptName));
    taskId = request.ofSort ? TaskId::Sort : taskId;
    TRY_ASSIGN(const QList<RunSummary>& history, project.runs());
    const auto newest = std::ranges::find(history, taskId, &RunSummary::taskId);
    Run none;
    none.taskId = taskId;
    return newest == history.end() ? none : project.run(newest->id);
}

/// The reference of a command's run is the one that it was given, and that of the window's is the
/// project's.
Result<> addReference(const Project& project, const Run& old, LearnRequest& request)
{
    const Labels labels = labelsOf(request.marks);
    if (!old.poolFolder.isEmpty()) {
        request.picks.removeIf(
            [&](const ItemId item) { return request.marks[item].origin == Origin::Import; });
        std::ranges::copy_if(itemsOf(old.picks), std::back_inserter(request.picks),
                             [&](const ItemId item) {
                                 return labels.value(item, Label::Reference) == Label::Reference;
                             });
        std::ranges::sort(request.picks);
        request.picks.erase(std::ranges::unique(request.picks).begin(), request.picks.end());
        return {};
    }
    TRY_ASSIGN(const ReferenceFolders folders, ReferenceFolders::load(project, old.taskId));
    request.picks = referenceIn(labels, folders.own, request.pool);
    request.pool = comparedIn(labels, folders, request.pool);
    return {};
}

/// The run again, on the folders and the labels as they are now.
Result<Run> relearned(const Project& project, const Findings& old, const QStringList& roots,
                      const MethodRegistry& methods, FileHashes& hashes, const Job& job)
{
    Items images;
    for (const QString& root : roots) {
        TRY_ASSIGN(const auto scan, scanFolder(root, job));
        images << scan.images;
    }
    RunSettings settings = withoutIgnoredOptions(old.run.settings, methods);
    settings.encoder.device = encoderChoiceOf(old.run).device;
    LearnRequest request = old.run.taskId == TaskId::Sort
                               ? sortRequestFor(images, old.sortLabels, settings)
                               : requestFor(images, old.marks, settings);
    request.taskId = old.run.taskId;
    request.roots = roots;
    if (old.run.isDrift()) {
        TRY(addReference(project, old.run, request));
    }
    TRY_ASSIGN(Run run, learn(request, methods, hashes, job));
    run.poolFolder = old.run.poolFolder;
    keepMovedThresholds(old.run, run);
    if (run.isSort()) {
        run = withoutFocus(std::move(run));
    }
    return job.stop.stop_requested() ? stopped() : Result<Run>(run);
}

Result<> keepRecallGoal(const Project& project, Findings& findings)
{
    TRY_ASSIGN(const std::optional<RecallTarget>& goal,
               RecallTarget::load(project, findings.run.taskId));
    Findings measured = findings;
    return !goal ? Result<>() : addMeasures(project, measured).transform([&] {
        const double audited = thresholdForRecall(measured.audit, goal->recall, goal->surely);
        findings.run.threshold =
            audited > 0 ? audited : goal->thresholdByShare(Ranking::of(findings.run));
    });
}

Result<qint64> addToProject(const QString& path, bool labelsHaveMoved, const Run& run,
                            FileHashes& hashes, const Job& job)
{
    TRY_ASSIGN(Project project, Project::open(path));
    if (labelsHaveMoved) {
        // A working copy of an older format may have numbered its labels in another way.
        TRY_ASSIGN(const LabelsToMatch stored, readLabelsToMatch(project));
        TRY_ASSIGN(const MatchedLabels matched,
                   matchLabels(stored, hashes, lookupIn(stored.roots, hashes, job), job));
        TRY(project.amendLabels(matched.amended));
    }
    return project.addRun(run);
}

Result<> bringUpToDate(const Project& project, const MatchedLabels& labels,
                       const MethodRegistry& methods, FileHashes& hashes, const Job& job,
                       Findings& findings, BatchExportOutcome& outcome)
{
    const QString id = QString::number(findings.run.id);
    const QStringList roots =
        findings.run.poolFolder.isEmpty() ? findings.roots : QStringList{findings.run.poolFolder};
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
    TRY(keepRecallGoal(project, findings));
    const auto saved =
        addToProject(project.path(), !labels.amended.isEmpty(), findings.run, hashes, job);
    findings.run.id = saved.value_or(0);
    if (!saved) {
        outcome.warnings << u"The new run is not saved. "_s + messageOf(saved.error());
    }
    return {};
}

} // namespace

Result<BatchExportOutcome> batchExport(const BatchExport& request, const MethodRegistry& methods,
                                       const Job& job)
{
    const ExportRequest& exports = request.exports;
    FileHashes hashes;
    const auto project = Project::open(request.projectFile, Project::Access::Read);
    TRY_ASSIGN(const auto stored, project.and_then(readLabelsToMatch));
    TRY_ASSIGN(const QStringList& inputs, inputFilesOf(*project));
    TRY(checkTargets(exports, inputs, stored.roots));
    TRY_ASSIGN(const auto run, chosenRun(*project, request));
    TRY_ASSIGN(const auto labels,
               matchLabels(stored, hashes, lookupIn(stored.roots, hashes, job), job));
    TRY_ASSIGN(auto findings, findingsFor(*project, run, labels.marksOf(run.taskId)));
    if (run.taskId == TaskId::Sort) {
        TRY_ASSIGN(SortLabels classes, project->sortLabels());
        for (ClassLabels& one : classes.classes) {
            one.marks = labels.marksOf(one.taskId);
        }
        findings.setSortLabels(classes);
    }
    BatchExportOutcome outcome{.exported = {}, .warnings = project->notices()};
    outcome.warnings << labels.warningFor(run.taskId);
    for (const ClassLabels& one : std::as_const(findings.sortLabels.classes)) {
        outcome.warnings << labels.warningFor(one.taskId);
    }
    outcome.warnings.removeAll(QString());
    const bool scored = !run.images.isEmpty();
    if (!scored && exports.needsRun()) {
        return fail("%1", (outcome.warnings + QStringList{kNothingToExport}).join(u' '));
    }
    const bool outdated =
        scored && !request.run && exports.needsRun() &&
        (run.pending > 0 || isOlderThanLabels(run, findings.marks, findings.sortLabels));
    const bool measured =
        scored && (exports.needsPlots() || exports.targets.contains(Output::ModelFolder));
    if (outdated) {
        TRY(bringUpToDate(*project, labels, methods, hashes, job, findings, outcome));
    }
    if (measured) {
        TRY(addMeasures(*project, findings));
    }
    TRY_ASSIGN(const Exported& exported, exportFindings(findings, exports, request.draw, job));
    outcome.exported = exported;
    outcome.run = findings.run.id;
    outcome.disclosures = disclosuresOf(exported.keys(), findings.run);
    return outcome;
}

} // namespace kindred
