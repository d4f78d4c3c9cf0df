#include "report/findings.h"

#include "base/errors.h"
#include "dataset/truth.h"
#include "pipeline/apply.h"
#include "project/runformat.h"
#include "results/auditsample.h"
#include "results/measures.h"
#include "results/predictions.h"
#include "results/sortresults.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A truth file that has gone costs its figures, not the export.
void addTruth(const TruthSource& source, Findings& findings)
{
    if (const auto truth = source.read(itemsOf(findings.run.images), findings.roots)) {
        findings.truth = truth->labels;
    } else {
        findings.run.warn("not_measured",
                          u"Nothing was measured against the truth. "_s + messageOf(truth.error()));
    }
}

Result<> addAudit(const Project& project, const StoredAudit& audit, Findings& findings)
{
    TRY_ASSIGN(const Run& stratified, project.run(audit.run));
    const AuditSample sample = AuditSample::of(audit.plan, stratified.images);
    const Ranking ranking = Ranking::of(findings.run);
    findings.audit = sample.measure(ranking, labelsOf(findings.marks));
    findings.auditLeftOut = sample.describeLeftOut(ranking);
    return {};
}

/// Those of its open audit, or of one that ended on this very result.
Result<std::optional<AuditFigures>> auditOfClass(const Project& project, const Findings& findings,
                                                 qsizetype k)
{
    const ClassLabels& one = findings.sortLabels.classes[k];
    const double threshold =
        findings.run.sort.classes.value(findings.run.sort.indexOf(one.name)).threshold;
    TRY_ASSIGN(const std::optional<StoredAudit> open, project.audit(one.taskId));
    if (open) {
        Findings ofClass{focusedOn(findings.run, one.name), findings.sortLabels.marksFor(k)};
        TRY(addAudit(project, *open, ofClass));
        return ofClass.audit.empty() ? std::nullopt
                                     : std::optional(auditFigures(ofClass.audit, threshold));
    }
    TRY_ASSIGN(const std::optional<EndedAudit> ended, EndedAudit::load(project, one.taskId));
    return ended && ended->measured(findings.run.id, threshold) ? std::optional(ended->figures)
                                                                : std::nullopt;
}

Result<> addClassAudits(const Project& project, Findings& findings)
{
    for (qsizetype k = 0; k < findings.sortLabels.classes.size(); ++k) {
        TRY_ASSIGN(const auto figures, auditOfClass(project, findings, k));
        if (figures) {
            findings.classAudits[findings.sortLabels.classes.at(k).name] = *figures;
        }
    }
    return {};
}

} // namespace

void Findings::setSortLabels(const SortLabels& labels)
{
    sortLabels = labels;
    marks = labels.overallMarks();
    if (run.isSort()) {
        run = withoutFocus(std::move(run));
    }
}

QString Findings::root() const
{
    return run.poolFolder.isEmpty() ? commonRoot(run.images, roots) : run.poolFolder;
}

QString Findings::warnOfMissingFolder()
{
    run.warn(
        "older_than_labels",
        u"These scores are older than the labels, since a folder is missing and the run cannot be made again. Each label still decides its own image."_s);
    return run.warnings.last();
}

Result<Findings> findingsFor(const Project& project, const Run& run, const Marks& marks)
{
    TRY_ASSIGN(const auto history, project.runs());
    TRY_ASSIGN(const auto roots, project.folders());
    TRY_ASSIGN(const auto concepts, project.tasks(Task::Find));
    TRY_ASSIGN(const auto labels, project.storedLabels());
    Findings findings{
        .run = run, .marks = marks, .roots = roots, .batches = batchesLike(run, history)};
    if (const auto own = std::ranges::find(concepts, run.taskId, &NamedTask::taskId);
        own != concepts.end()) {
        findings.conceptName = own->name;
    }
    std::ranges::transform(labels, std::back_inserter(findings.labeled), &StoredLabel::item);
    return findings;
}

Result<> addMeasures(const Project& project, Findings& findings)
{
    if (findings.run.isSort()) {
        return addClassAudits(project, findings);
    }
    const TaskId taskId = findings.run.taskId;
    TRY_ASSIGN(const QByteArray& truth, project.setting(truthSetting(taskId)));
    addTruth(TruthSource::decode(truth), findings);
    TRY_ASSIGN(const std::optional<EndedAudit>& ended, EndedAudit::load(project, taskId));
    findings.endedAudit = ended;
    TRY_ASSIGN(const std::optional<StoredAudit>& audit, project.audit(taskId));
    return audit ? addAudit(project, *audit, findings) : Result<>();
}

bool isOlderThanLabels(const Run& run, const Marks& marks, const SortLabels& sortLabels)
{
    if (run.applied) {
        return false;
    }
    if (run.taskId == TaskId::Sort) {
        return run.sortLabels != sortLabels.withoutAudits();
    }
    const auto isNewReference = [&](const auto& entry) {
        const auto& [item, mark] = entry;
        return mark.label == Label::Reference && mark.origin != Origin::Import &&
               !std::ranges::contains(run.picks, item, &RunImage::item);
    };
    return labelsOf(run.marks) != labelsOf(teaching(marks)) ||
           std::any_of(marks.keyValueBegin(), marks.keyValueEnd(), isNewReference);
}

} // namespace kindred
