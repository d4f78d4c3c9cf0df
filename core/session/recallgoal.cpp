#include "session/recallgoal.h"

#include "base/errors.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <Qt>

namespace kindred {

RecallGoal::RecallGoal(JobRunner& jobs, Runs& runs, const Auditor& auditor)
    : m_runs(&runs), m_auditor(&auditor), m_job(jobs, JobRunner::Lane::ViewUpdates)
{
    connect(&runs, &Runs::finished, this, &RecallGoal::followRanking);
    connect(&runs, &Runs::retrained, this, [this](bool shown) {
        if (shown) {
            followRanking();
        }
    });
    connect(&runs, &Runs::shownChanged, this, [this] { m_job.drop(); });
}

Result<> RecallGoal::load(const Project& project, TaskId taskId)
{
    m_project = project;
    m_taskId = taskId;
    m_goal.reset();
    TRY_ASSIGN(const auto& goal, RecallTarget::load(project, taskId));
    m_goal = goal;
    return {};
}

Result<> RecallGoal::set(double recall, bool surely)
{
    const double threshold = thresholdForRecall(m_auditor->images(), recall, surely);
    if (threshold == 0) {
        return failure(
            "Only the whole pool reaches that recall. Ask for less, or draw more checks.");
    }
    m_goal = {recall, surely};
    TRY(adopt(threshold));
    return m_runs->saveThreshold();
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
    return RecallTarget::save(m_goal, *m_project, m_taskId);
}

} // namespace kindred
