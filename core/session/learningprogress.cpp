#include "session/learningprogress.h"

#include "compute/metrics/metrics.h"
#include "results/sortresults.h"

#include <ranges>

namespace kindred {
namespace {

constexpr qsizetype kAnswersCompared = 20;
constexpr qsizetype kAnswersBetweenSnapshots = 4;
/// A result of a handful of images would change by tens of percent with each one.
constexpr qsizetype kSmallestResult = 20;
constexpr quint32 kLabeled = 1;

} // namespace

LearningProgress::LearningProgress(TaskSession& session)
    : m_session(&session), m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    connect(&session.runs(), &Runs::retrained, this, [this](bool shown) {
        if (shown) {
            follow();
        }
    });
    connect(&session.runs(), &Runs::finished, this, &LearningProgress::follow);
    connect(&session, &TaskSession::taskChanged, this, &LearningProgress::forget);
    connect(&session, &TaskSession::settingsChanged, this, &LearningProgress::forget);
    connect(&session.project().pool(), &Pool::changed, this, &LearningProgress::forget);
}

void LearningProgress::forget()
{
    m_job.drop();
    m_snapshots.clear();
    if (std::exchange(m_effect, std::nullopt)) {
        Q_EMIT changed();
    }
}

LearningProgress::Snapshot LearningProgress::snapshotOf(const Run& run, const Marks& marks,
                                                        const SortLabels& classes)
{
    Snapshot snapshot;
    for (const Mark& mark : marks) {
        snapshot.answers += isAnswer(mark.label) && mark.origin != Origin::Audit ? 1 : 0;
        snapshot.unsureAnswers += isAnswer(mark.label) && mark.origin == Origin::Unsure ? 1 : 0;
    }
    const ClassDecider decider(run, classes);
    const double cut = logitOf(run.threshold);
    for (const ImageIndex i : run.images.indices()) {
        const ItemId item = run.images[i].item;
        if (marks.contains(item)) {
            snapshot.predictions << kLabeled;
        } else if (run.isSort()) {
            const QStringList names = decider.decide(item, i).classes;
            snapshot.predictions << (names.isEmpty() ? 0 : static_cast<quint32>(qHash(names)) | 2U);
        } else {
            snapshot.predictions << (run.logits[i] >= cut ? 2 : 0);
        }
    }
    return snapshot;
}

LearningProgress::Effect LearningProgress::effectBetween(const Snapshot& before,
                                                         const Snapshot& after)
{
    qsizetype changed = 0;
    qsizetype predicted = 0;
    for (const auto& [then, now] : std::views::zip(before.predictions, after.predictions)) {
        if (then != kLabeled && now != kLabeled) {
            changed += then != now ? 1 : 0;
            predicted += then != 0 || now != 0 ? 1 : 0;
        }
    }
    const qsizetype answers = after.answers - before.answers;
    return {answers,
            static_cast<double>(changed) /
                static_cast<double>(std::max(predicted, kSmallestResult)),
            2 * (after.unsureAnswers - before.unsureAnswers) > answers};
}

void LearningProgress::follow()
{
    const Run* run = m_session->runs().shown();
    if (run == nullptr || run->isDrift() || run->applied || run->pending > 0) {
        forget();
        return;
    }
    m_job.compute<Snapshot>(
        m_session->isLarge(),
        [run = *run, classes = m_session->book().classes(), earlier = m_snapshots] {
            Snapshot now =
                snapshotOf(run, run.isSort() ? run.sortLabels.overallMarks() : run.marks, classes);
            for (const Snapshot& before : earlier | std::views::reverse) {
                if (!now.effect && before.answers + kAnswersCompared <= now.answers &&
                    before.predictions.size() == now.predictions.size()) {
                    now.effect = effectBetween(before, now);
                }
            }
            return now;
        },
        [this](Snapshot now) {
            // Labels may have been taken back.
            std::erase_if(m_snapshots,
                          [&](const Snapshot& one) { return one.answers > now.answers; });
            while (m_snapshots.size() > 1 &&
                   m_snapshots[1].answers + kAnswersCompared <= now.answers) {
                m_snapshots.pop_front();
            }
            m_effect = now.effect;
            if (m_snapshots.empty() ||
                m_snapshots.back().answers + kAnswersBetweenSnapshots <= now.answers) {
                m_snapshots.push_back(std::move(now));
            }
            Q_EMIT changed();
        });
}

} // namespace kindred
