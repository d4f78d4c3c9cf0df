#include "workflows/recallgoal.h"

#include "base/errors.h"
#include "project/runformat.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString goalSetting(Question question)
{
    return settingFor(question) + u"_recall"_s;
}

} // namespace

Result<std::optional<RecallGoal::Goal>> RecallGoal::Goal::load(const Project& project,
                                                               Question question)
{
    return project.setting(goalSetting(question)).transform([](const QByteArray& text) {
        const QJsonDocument json = QJsonDocument::fromJson(text);
        return json.isArray() ? std::optional(Goal{json[0].toDouble(), json[1].toBool(),
                                                   std::clamp(json[2].toDouble(), 0.0, 1.0)})
                              : std::nullopt;
    });
}

double RecallGoal::Goal::thresholdByShare(const Ranking& ranking) const
{
    const auto size = static_cast<double>(ranking.scores.size());
    return ranking.scores[std::max(0LL, std::llround(share * size) - 1)];
}

RecallGoal::RecallGoal(JobRunner& jobs, Runs& runs, const Auditor& auditor)
    : m_runs(&runs), m_auditor(&auditor), m_job(jobs, JobRunner::Lane::Quiet)
{
    connect(&runs, &Runs::finished, this, &RecallGoal::followRanking);
    connect(&runs, &Runs::retrained, this, [this](bool shown) {
        if (shown) {
            followRanking();
        }
    });
    connect(&runs, &Runs::shownChanged, this, [this] { m_job.drop(); });
}

Result<> RecallGoal::load(const Project& project, Question question)
{
    m_project = project;
    m_question = question;
    m_goal.reset();
    return Goal::load(project, question).transform([this](const auto& goal) { m_goal = goal; });
}

Result<> RecallGoal::set(double recall, bool surely)
{
    const double threshold = thresholdForRecall(m_auditor->images(), recall, surely);
    if (threshold == 0) {
        return failure(
            "Only the whole pool reaches that recall. Ask for less, or draw more checks.");
    }
    m_goal = {recall, surely};
    return adopt(threshold).and_then([this] { return m_runs->saveThreshold(m_runs->isLarge()); });
}

Result<> RecallGoal::clear()
{
    m_job.drop();
    return std::exchange(m_goal, std::nullopt) ? save() : Result<>();
}

Result<> RecallGoal::adopt(double threshold)
{
    const auto size = static_cast<double>(m_runs->ranked().size());
    if (threshold == 0) {
        m_runs->setThreshold(m_goal->thresholdByShare(m_runs->ranking()));
        return {};
    }
    m_runs->setThreshold(threshold);
    m_goal->share = static_cast<double>(m_runs->aboveThreshold()) / size;
    return save();
}

void RecallGoal::followRanking()
{
    if (!m_goal || m_runs->shown()->applied) {
        return;
    }
    m_job.compute<double>(
        m_runs->isLarge(),
        [measure = m_auditor->measuring(), goal = *m_goal] {
            return thresholdForRecall(measure(), goal.recall, goal.surely);
        },
        [this](double threshold) {
            // A retrain is not saved, and takes its threshold along when it is.
            const auto kept = adopt(threshold).and_then(
                [this] { return m_runs->shown()->id == 0 ? Result<>() : m_runs->saveThreshold(); });
            if (!kept) {
                Q_EMIT problem(messageOf(kept.error()));
            }
        });
}

Result<> RecallGoal::save()
{
    const QByteArray text =
        m_goal ? QJsonDocument(QJsonArray{m_goal->recall, m_goal->surely, m_goal->share})
                     .toJson(QJsonDocument::Compact)
               : QByteArray("");
    return m_project->setSetting(goalSetting(m_question), text);
}

} // namespace kindred
