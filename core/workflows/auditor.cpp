#include "workflows/auditor.h"

#include <QRandomGenerator>

namespace kindred {
namespace {

/// With fewer, some strata may have no answer at all.
constexpr qsizetype kFewestAnswers = 20;

} // namespace

Auditor::Auditor(LabelBook& book, Runs& runs, const Explorer& explorer)
    : m_book(&book), m_runs(&runs), m_explorer(&explorer)
{
    connect(&explorer, &Explorer::catalogChanged, this, &Auditor::hold);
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
    adopt({}, {});
    return project.audit(question).and_then(
        [this](const std::optional<StoredAudit>& stored) -> Result<> {
            if (!stored) {
                return {};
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
    m_stratumOf.clear();
    m_checks.clear();
    for (int stratum = 0; stratum < std::ssize(m_audit.plan.strata); ++stratum) {
        for (const std::int64_t image : m_audit.plan.strata[stratum]) {
            m_stratumOf.insert(images.value(image).path, stratum);
        }
    }
    for (const std::int64_t image : m_audit.plan.checks) {
        m_checks << images.value(image).path;
    }
    hold();
    Q_EMIT changed();
}

QSet<QString> Auditor::withBursts(const QStringList& paths) const
{
    QSet<QString> all(paths.begin(), paths.end());
    if (const auto& catalog = m_explorer->catalog()) {
        QSet<qint64> bursts;
        for (const QString& path : paths) {
            bursts << catalog->burstOf.value(path, -1);
        }
        for (const auto& [path, burst] : catalog->burstOf.asKeyValueRange()) {
            if (bursts.contains(burst)) {
                all << path;
            }
        }
    }
    return all;
}

void Auditor::hold()
{
    m_held = withBursts(m_checks);
}

Marks Auditor::claim(Marks changes) const
{
    for (const auto& [path, mark] : changes.asKeyValueRange()) {
        if (m_held.contains(path)) {
            mark.origin = Origin::Audit;
        } else if (mark.origin == Origin::Audit) {
            mark.origin = Origin::Review;
        }
    }
    return changes;
}

Result<StoredAudit> Auditor::stratify(std::uint64_t seed)
{
    if (m_runs->shown() == nullptr) {
        return failure("There is nothing to audit yet: pick some images first.");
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
        if (std::ssize(audit.plan.checks) == m_checks.size()) {
            return failure("Every image is labelled or drawn already.");
        }
        const QList<RunImage> images = started() ? m_images : m_runs->shown()->images;
        return m_project->setAudit(m_question, audit).transform([&] { adopt(audit, images); });
    });
}

Result<> Auditor::end()
{
    return m_project->endAudit(m_question)
        .and_then([this] { return m_book->load(*m_project, m_question); })
        .transform([this] {
            adopt({}, {});
            Q_EMIT m_book->changed();
        });
}

qsizetype Auditor::answered() const
{
    return std::ranges::find(m_checks, Label::None,
                             [this](const QString& path) { return m_book->labelOf(path); }) -
           m_checks.begin();
}

std::vector<AuditImage> Auditor::images() const
{
    const qsizetype count = answered();
    const Run* run = m_runs->shown();
    if (!started() || run == nullptr || count < std::min(kFewestAnswers, m_checks.size())) {
        return {};
    }
    std::vector<AuditImage> images;
    images.reserve(m_runs->ranked().size());
    for (qsizetype rank = 0; rank < m_runs->ranked().size(); ++rank) {
        images.push_back({.logit = run->logits[m_runs->imageAt(rank)],
                          .stratum = m_stratumOf.value(m_runs->ranked()[rank], -1)});
    }
    AuditImage outside;
    const auto imageAt = [&](const QString& path) -> AuditImage& {
        const qsizetype rank = m_runs->rankOf(path);
        return rank < 0 ? outside : images[rank];
    };
    for (const auto& [path, label] : m_book->labels().asKeyValueRange()) {
        imageAt(path).label = label;
    }
    for (const QString& path : std::span(m_checks).first(count)) {
        imageAt(path).checked = isAnswer(imageAt(path).label);
    }
    for (const QString& path : withBursts(run->marks.keys())) {
        imageAt(path).learned = true;
    }
    return images;
}

} // namespace kindred
