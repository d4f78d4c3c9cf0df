#include "workflows/auditor.h"

#include <QRandomGenerator>

#include "workflows/labelwriter.h"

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

Result<> Auditor::load(const Project& project, Question question)
{
    m_project = project;
    m_question = question;
    const auto ended = EndedAudit::load(project, question);
    m_ended = ended.value_or(std::nullopt);
    adopt({}, {});
    if (!ended) {
        return passOn(ended);
    }
    return project.audit(question).and_then(
        [this](const std::optional<StoredAudit>& stored) -> Result<> {
            if (!stored) {
                // An audit whose run was damaged has left its answers, which nothing would learn
                // from.
                const bool stranded =
                    std::ranges::contains(m_book->marks(), Origin::Audit, &Mark::origin);
                return stranded ? m_project->endAudit(m_question).and_then([this] {
                    return m_book->load(*m_project, m_question);
                })
                                : Result<>();
            }
            const Run* shown = m_runs->shown();
            return (shown != nullptr && shown->id == stored->run ? *shown
                                                                 : m_runs->load(stored->run))
                .transform([&](const Run& run) { adopt(*stored, run.images); });
        });
}

void Auditor::adopt(StoredAudit audit, const QList<RunImage>& images)
{
    m_audit = std::move(audit);
    m_images = images;
    m_sample = AuditSample::of(m_audit.plan, images);
    m_drawn = {checks().begin(), checks().end()};
    Q_EMIT changed();
}

Marks Auditor::claim(Marks changes) const
{
    return claimedByAudit(std::move(changes), m_drawn);
}

Result<StoredAudit> Auditor::stratify(std::uint64_t seed)
{
    if (m_runs->shown() == nullptr) {
        return failure("There is nothing to audit yet: pick some images first.");
    }
    if (m_runs->shown()->pending > 0) {
        return failure("The ranking is partial. Audit it once the whole pool has been embedded.");
    }
    std::vector<std::int64_t> unlabeled;
    std::int64_t above = 0;
    for (qsizetype rank = 0; rank < m_runs->ranked().size(); ++rank) {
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
    return (started() ? m_audit : stratify(seed)).and_then([&](StoredAudit audit) -> Result<> {
        audit.plan.draw(count, seed);
        if (std::ssize(audit.plan.checks) == checks().size()) {
            return failure("Every image is labelled or drawn already.");
        }
        const QList<RunImage> images = started() ? m_images : m_runs->shown()->images;
        return m_project->setAudit(m_question, audit).transform([&] { adopt(audit, images); });
    });
}

Result<> Auditor::end()
{
    if (const std::vector<AuditImage> measured = images(); !measured.empty()) {
        const auto kept = m_runs->keep().and_then([&] {
            const Run& run = *m_runs->shown();
            m_ended = {auditFigures(measured, run.threshold), run.id, run.threshold,
                       QDate::currentDate(), m_sample.describeLeftOut(m_runs->ranking())};
            return m_ended->save(*m_project, m_question);
        });
        if (!kept) {
            return kept;
        }
    }
    return m_project->endAudit(m_question)
        .and_then([this] { return m_book->load(*m_project, m_question); })
        .transform([this] {
            adopt({}, {});
            Q_EMIT m_book->changed();
        });
}

std::function<std::vector<AuditImage>()> Auditor::measuring() const
{
    return [sample = m_sample, ranking = started() ? m_runs->ranking() : Ranking(),
            labels = m_book->labels()] { return sample.measure(ranking, labels); };
}

} // namespace kindred
