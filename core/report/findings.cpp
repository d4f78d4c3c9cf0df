#include "report/findings.h"

#include "base/errors.h"
#include "dataset/truth.h"
#include "pipeline/apply.h"
#include "project/runformat.h"
#include "results/auditsample.h"
#include "results/measures.h"
#include "results/predictions.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A truth file that has gone costs its figures, not the export.
void addTruth(const TruthSource& source, Findings& findings)
{
    if (const auto truth = source.read(pathsOf(findings.run.images), findings.roots)) {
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

} // namespace

QString Findings::root() const
{
    return run.pool.isEmpty() ? commonRoot(run.images, roots) : run.pool;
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
    TRY_ASSIGN(const auto concepts, project.concepts());
    TRY_ASSIGN(const auto labels, project.storedLabels());
    Findings findings{
        .run = run, .marks = marks, .roots = roots, .batches = batchesLike(run, history)};
    if (const auto own = std::ranges::find(concepts, run.taskId, &Concept::taskId);
        own != concepts.end()) {
        findings.conceptName = own->name;
    }
    std::ranges::transform(labels, std::back_inserter(findings.labeled), &StoredLabel::path);
    return findings;
}

Result<> addMeasures(const Project& project, Findings& findings)
{
    const TaskId taskId = findings.run.taskId;
    TRY_ASSIGN(const QByteArray& truth, project.setting(truthSetting(taskId)));
    addTruth(TruthSource::decode(truth), findings);
    TRY_ASSIGN(const std::optional<EndedAudit>& ended, EndedAudit::load(project, taskId));
    findings.endedAudit = ended;
    TRY_ASSIGN(const std::optional<StoredAudit>& audit, project.audit(taskId));
    return audit ? addAudit(project, *audit, findings) : Result<>();
}

bool isOlderThanLabels(const Run& run, const Marks& marks)
{
    if (run.applied) {
        return false;
    }
    const auto isNewReference = [&](const auto& entry) {
        const auto& [path, mark] = entry;
        return mark.label == Label::Reference && mark.origin != Origin::Import &&
               !std::ranges::contains(run.picks, path, &RunImage::path);
    };
    return labelsOf(run.marks) != labelsOf(teaching(marks)) ||
           std::any_of(marks.keyValueBegin(), marks.keyValueEnd(), isNewReference);
}

std::optional<TaskId> findConcept(const QList<Concept>& concepts, const QString& name)
{
    const auto found = std::ranges::find_if(concepts, [&](const Concept& known) {
        return known.name.compare(name.simplified(), Qt::CaseInsensitive) == 0;
    });
    return found == concepts.end() ? std::nullopt : std::optional(found->taskId);
}

Result<TaskId> conceptNamed(const Project& project, const QString& name)
{
    TRY_ASSIGN(const QList<Concept>& concepts, project.concepts());
    if (const auto found = findConcept(concepts, name)) {
        return *found;
    }
    QStringList names;
    std::ranges::transform(concepts, std::back_inserter(names), &Concept::name);
    return fail("%1 has no concept \"%2\". It has: %3.", project.path(), name, names.join(u", "_s));
}

Result<TaskId> ensureConcept(Project& project, const QString& name)
{
    return conceptNamed(project, name).or_else([&](const Error&) {
        return project.addConcept(name);
    });
}

} // namespace kindred
