#include "ui/path/answer.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString beforeFirstRun(const TaskSession& session)
{
    const LabelBook& book = session.book();
    if (session.task() == Task::Drift) {
        if (session.runs().running()) {
            return tr("Comparing the images with the reference…");
        }
        return book.hasReference() ? tr("Ready to see what has drifted.")
                                   : tr("Which images do you trust?");
    }
    if (session.sorts()) {
        return tr("Name a few images of each class.");
    }
    if (!session.settings().words.isEmpty()) {
        return tr("Looking for “%1”…").arg(session.settings().words);
    }
    const qsizetype picks = std::ranges::count(book.labels(), Label::Positive);
    return picks == 0 ? tr("Pick a few images that you want more of.")
                      : tr("You have picked %1.").arg(countText(picks, tr("image")));
}

QString driftAnswer(const Runs& runs)
{
    const Run& run = *runs.shown();
    const Verdict& verdict = run.driftResult().verdict;
    QString text = (run.applied ? QFileInfo(run.poolFolder).fileName() + u": "_s : QString()) +
                   describeVerdict(run);
    // Images are flagged whatever the verdict, so one without drift must not pass for "all is
    // well".
    if (!verdict.drift() && verdict.pool.images > 0 && runs.aboveThreshold() > 0) {
        text += u' ' + tr("Flagged as odd: %1.").arg(countText(runs.aboveThreshold(), tr("image")));
    }
    return text;
}

/// The class in focus, or a concept that a person has named. It is empty otherwise.
QString nameToShow(const TaskSession& session)
{
    if (session.sorts()) {
        return session.focusName();
    }
    const QString name = session.taskName();
    return isDefaultConceptName(name) ? QString() : name;
}

QString describeWanted(const TaskSession& session, const Interval& count)
{
    const QString name = nameToShow(session);
    const QString images = countText(std::llround(count.value), tr("image"));
    const QString what =
        name.isEmpty() ? tr("%1 like your picks").arg(images) : tr("%1 of “%2”").arg(images, name);
    constexpr double kWideRange = 6;
    return (count.high > kWideRange * std::max(1.0, count.low)
                ? tr("Perhaps %1, but it is too early to tell (%2).")
                : tr("About %1 (%2)."))
        .arg(what, describeRange(count));
}

} // namespace

QString describeAudit(const AuditFigures& audit, Task task)
{
    const QString images = countText(audit.inResult, tr("image"));
    const QString right = audit.precision.low > 0.9999
                              ? tr("All are right")
                              : tr("%1 are right").arg(describeShares(audit.precision));
    QString missed = tr("%1 are missed").arg(describeCount(audit.missed));
    if (const qint64 most = std::llround(audit.missed.high); audit.missed.value < 0.5) {
        missed =
            most == 0 ? tr("none is missed") : tr("at most %1 may be missed").arg(countText(most));
    }
    return (task == Task::Drift ? tr("With your answers, it flags %1. %2, and %3.")
                                : tr("Found %1. %2, and %3."))
        .arg(images, right, missed);
}

QString answerOf(const TaskSession& session, const std::optional<AuditFigures>& audit)
{
    const Runs& runs = session.runs();
    const Run* run = runs.shown();
    if (run == nullptr) {
        return beforeFirstRun(session);
    }
    if (run->pending > 0) {
        const QString partial =
            tr("Partial ranking of %1, with %2 to come.")
                .arg(countText(run->images.size(), tr("image")), countText(run->pending));
        return run->isDrift()
                   ? tr("%1 The verdict may change. %2").arg(partial, describeVerdict(*run))
                   : partial;
    }
    if (run->isDrift()) {
        return driftAnswer(runs);
    }
    if (audit) {
        return (session.sorts() ? session.focusName() + u": "_s : QString()) +
               describeAudit(*audit, Task::Find);
    }
    if (run->foundNothing()) {
        return describeNothingFound(*run);
    }
    const Prior& prior = run->prior;
    const auto size = static_cast<double>(runs.ranked().size());
    if (!run->applied &&
        (prior.source == Prior::Source::Estimated || prior.source == Prior::Source::Sampled)) {
        return describeWanted(session, {prior.value * size, prior.low * size, prior.high * size});
    }
    return prior.source == Prior::Source::Assumed && !run->applied
               ? tr("The images are ranked. How many are wanted is not known yet.")
               : tr("Above the threshold: %1.").arg(countText(runs.aboveThreshold(), tr("image")));
}

QString watchAnswer(const Workspace& workspace, View view)
{
    const auto& watch = workspace.watch().view().shown;
    const bool ofWatch = view == View::Chosen && !workspace.session().sorts();
    if (!watch || !(ofWatch || workspace.project().pool().roots().isEmpty())) {
        return {};
    }
    const WatchState& state = watch->state;
    const QString counts =
        (state.test ? tr("%1 of %2 in “%3” are flagged.") : tr("%1 of %2 in “%3” are hits."))
            .arg(countText(state.flagged), countText(state.images, tr("image")),
                 fileNameOf(watch->folder));
    return (state.alarmCauses().isEmpty() ? tr("No alarm. %1") : tr("An alarm stands. %1"))
        .arg(counts);
}

} // namespace kindred
