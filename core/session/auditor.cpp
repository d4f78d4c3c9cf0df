#include "session/auditor.h"

#include <QRandomGenerator>

#include "base/errors.h"
#include "project/labelwriter.h"

namespace kindred {

Auditor::Auditor(LabelBook& book, Runs& runs) : m_book(&book), m_runs(&runs)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(150));
    m_pause.callOnTimeout(this, &Auditor::measuresChanged);
    const auto measureSoon = [this] {
        if (started()) {
            m_pause.start();
        }
    };
    connect(&book, &LabelBook::changed, this, measureSoon);
    connect(&runs, &Runs::shownChanged, this, measureSoon);
    connect(this, &Auditor::changed, &m_pause, qOverload<>(&QTimer::start));
}

Result<> Auditor::load(const Project& project, TaskId taskId)
{
    m_project = project;
    m_taskId = taskId;
    const auto ended = EndedAudit::load(project, taskId);
    m_ended = ended.value_or(std::nullopt);
    adopt({}, {});
    if (!ended) {
        return passOn(ended);
    }
    TRY_ASSIGN(const std::optional<StoredAudit>& stored, project.audit(taskId));
    if (!stored) {
        // An audit whose run was damaged has left its answers, which nothing would learn
        // from.
        const bool stranded = std::ranges::contains(m_book->marks(), Origin::Audit, &Mark::origin);
        return stranded
                   ? m_project->endAudit(m_taskId).and_then([this] { return m_book->reload(); })
                   : Result<>();
    }
    const Run* shown = m_runs->shown();
    TRY_ASSIGN(const Run& run,
               shown != nullptr && shown->id == stored->run ? *shown : m_runs->load(stored->run));
    adopt(*stored, run.images);
    return {};
}

void Auditor::adopt(StoredAudit audit, const QList<RunImage>& images)
{
    m_audit = std::move(audit);
    m_images = images;
    m_sample = AuditSample::of(m_audit.plan, images);
    m_drawn = {checks().begin(), checks().end()};
    Q_EMIT changed();
}

Result<StoredAudit> Auditor::stratify(std::uint64_t seed)
{
    if (m_runs->shown() == nullptr || m_taskId == TaskId::Sort) {
        return failure("There is nothing to audit yet: pick some images first.");
    }
    if (m_runs->shown()->pending > 0) {
        return failure("The ranking is partial. Audit it once the whole pool has been embedded.");
    }
    std::vector<std::int64_t> unlabeled;
    std::int64_t above = 0;
    for (const Rank rank : m_runs->ranked().indices()) {
        if (!isAnswer(m_book->labelOf(m_runs->ranked()[rank]))) {
            unlabeled.push_back(m_runs->imageAt(rank));
            above += m_runs->scoreAt(rank) >= m_runs->shown()->threshold ? 1 : 0;
        }
    }
    return m_runs->keep().transform([&] {
        return StoredAudit{m_runs->shown()->id, AuditPlan::stratify(unlabeled, above, seed)};
    });
}

Result<> Auditor::draw(qint64 count)
{
    const std::uint64_t seed = QRandomGenerator::global()->generate64();
    TRY_ASSIGN(StoredAudit audit, started() ? m_audit : stratify(seed));
    audit.plan.draw(count, seed);
    if (std::ssize(audit.plan.checks) == checks().size()) {
        return failure("Every image is labelled or drawn already.");
    }
    const QList<RunImage> images = started() ? m_images : QList<RunImage>(m_runs->shown()->images);
    TRY(m_project->setAudit(m_taskId, audit));
    adopt(audit, images);
    return {};
}

Result<> Auditor::end()
{
    if (const std::vector<AuditImage> measured = images(); !measured.empty()) {
        TRY(m_runs->keep());
        const Run& run = *m_runs->shown();
        m_ended = {auditFigures(measured, run.threshold), run.id, run.threshold,
                   QDate::currentDate(), m_sample.describeLeftOut(m_runs->ranking())};
        TRY(m_ended->save(*m_project, m_taskId));
    }
    TRY(m_project->endAudit(m_taskId));
    TRY(m_book->reload());
    adopt({}, {});
    Q_EMIT m_book->changed();
    return {};
}

std::function<std::vector<AuditImage>()> Auditor::measuring() const
{
    return [sample = m_sample, ranking = started() ? m_runs->ranking() : Ranking(),
            labels = m_book->labels()] { return sample.measure(ranking, labels); };
}

} // namespace kindred
