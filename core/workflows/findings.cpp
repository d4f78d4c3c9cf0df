#include "workflows/findings.h"

#include "base/errors.h"
#include "export/scores.h"
#include "project/runformat.h"
#include "workflows/apply.h"
#include "workflows/runfacts.h"
#include "workflows/truth.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A truth file that has gone costs its figures, not the export.
void addTruth(const Project& project, Findings& findings)
{
    const auto source =
        TruthSource::decode(project.setting(truthSetting(findings.run.question)).value_or(""));
    if (const auto truth = source.read(pathsOf(findings.run.images), findings.roots)) {
        findings.truth = truth->labels;
    } else {
        findings.run.warn("not_measured",
                          u"Nothing was measured against the truth. "_s + messageOf(truth.error()));
    }
}

Result<> addAudit(const Project& project, const StoredAudit& audit, Findings& findings)
{
    return project.run(audit.run).transform([&](const Run& stratified) {
        const AuditSample sample = AuditSample::of(audit.plan, stratified.images);
        const Ranking ranking = Ranking::of(findings.run);
        findings.audit = sample.measure(ranking, labelsOf(findings.marks));
        findings.auditLeftOut = sample.describeLeftOut(ranking);
    });
}

} // namespace

QString Findings::root() const
{
    return run.pool.isEmpty() ? commonRoot(run.images, roots) : run.pool;
}

Result<Findings> findingsIn(const Project& project, Question question, std::optional<qint64> run,
                            bool measured)
{
    const auto history = project.runs();
    if (!history) {
        return passOn(history);
    }
    if (const auto newest = std::ranges::find(*history, question, &Run::question);
        !run && newest != history->end()) {
        run = newest->id;
    }
    Run none;
    none.question = question;
    const auto chosen = run ? project.run(*run) : none;
    const auto roots = chosen.and_then([&](const Run&) { return project.folders(); });
    const auto marks =
        roots.and_then([&](const QStringList&) { return project.labels(chosen->question); });
    if (!marks) {
        return passOn(marks);
    }
    Findings findings{.run = *chosen,
                      .marks = *marks,
                      .roots = *roots,
                      .conceptName = conceptNameOf(project, chosen->question),
                      .batches = batchesLike(*chosen, *history),
                      .labelled = labelledIn(project)};
    if (!run || !measured) {
        return findings;
    }
    addTruth(project, findings);
    return EndedAudit::load(project, chosen->question)
        .and_then([&](const std::optional<EndedAudit>& ended) {
            findings.endedAudit = ended;
            return project.audit(chosen->question);
        })
        .and_then([&](const std::optional<StoredAudit>& audit) {
            return audit ? addAudit(project, *audit, findings) : Result<>();
        })
        .transform([&] { return findings; });
}

Result<Question> conceptNamed(const Project& project, const QString& name)
{
    return project.concepts().and_then([&](const QList<Concept>& concepts) -> Result<Question> {
        QStringList names;
        for (const Concept& known : concepts) {
            if (known.name.compare(name.simplified(), Qt::CaseInsensitive) == 0) {
                return known.question;
            }
            names << known.name;
        }
        return fail("%1 has no concept \"%2\". It has: %3.", project.path(), name,
                    names.join(u", "_s));
    });
}

Result<Question> ensureConcept(Project& project, const QString& name)
{
    return conceptNamed(project, name).or_else([&](const Error&) {
        return project.addConcept(name);
    });
}

QStringList labelledIn(const Project& project)
{
    QStringList paths;
    const QList<Concept> concepts = project.concepts().value_or(QList<Concept>());
    for (const Concept& known : concepts + QList<Concept>{{Question::Drift, {}}}) {
        paths << project.labels(known.question).value_or(Marks()).keys();
    }
    return paths;
}

QString conceptNameOf(const Project& project, Question question)
{
    const QList<Concept> concepts = project.concepts().value_or(QList<Concept>());
    const auto found = std::ranges::find(concepts, question, &Concept::question);
    return found == concepts.end() ? QString() : found->name;
}

} // namespace kindred
