#include "ui/path/nextstep.h"

#include "base/translation.h"
#include "base/words.h"

namespace kindred {
namespace {

using Kind = NextStep::Kind;

constexpr qsizetype kFewPicks = 5;
constexpr qsizetype kFirstReview = 10;
/// Someone who comes back with so many answers is not sent to give more before there is a sign that
/// they help.
constexpr qsizetype kAnswersToGoOn = 40;
/// After so many, a check is worth more than further answers, even if those still help.
constexpr qsizetype kMostAnswers = 150;

NextStep exportStep(const QString& reason)
{
    return {Kind::Export, tr("Export"), reason};
}

NextStep checkStep(const TaskSession& session)
{
    const Auditor& auditor = session.auditor();
    if (auditor.started()) {
        const qsizetype left = std::ranges::count_if(
            auditor.checks(), [&](ItemId item) { return !session.book().labels().contains(item); });
        return left == 0 ? exportStep(tr("The check is complete."))
                         : NextStep{Kind::Show, tr("Go on checking"),
                                    tr("The check has %1 left.").arg(countText(left, tr("image"))),
                                    View::Audit};
    }
    if (auditor.ended()) {
        return exportStep(tr("The result has been checked."));
    }
    if (dueCheck(session) == View::Cut) {
        return {Kind::Show, tr("Check the result"),
                tr("A few answers settle where the wanted images end."), View::Cut};
    }
    return {Kind::StartAudit, tr("Measure the result"),
            tr("A random sample tells how many are right, and how many are missed.")};
}

NextStep driftStep(const TaskSession& session, View view)
{
    const Runs& runs = session.runs();
    if (runs.shown() == nullptr) {
        return session.book().hasReference()
                   ? NextStep{Kind::Run, tr("Run"),
                              tr("Kindred compares all other images with the reference.")}
                   : NextStep();
    }
    if (runs.aboveThreshold() == 0 && !session.auditor().started()) {
        return exportStep(tr("No image is flagged."));
    }
    if (stageOf(view) == Stage::Examples) {
        return {Kind::Show, tr("See the flagged images"),
                tr("Each is shown beside the most similar image that you trust."), View::Suggested};
    }
    NextStep step = checkStep(session);
    // Here the keys matter more than the reason.
    step.reason =
        view == View::Suggested && step.kind == Kind::StartAudit ? QString() : step.reason;
    return step;
}

QString describeEffect(const LearningProgress::Effect& effect)
{
    return tr("Your last %1 changed %2 of the result.")
        .arg(countText(effect.answers, tr("answer")), percentText(effect.change));
}

NextStep reviewStep(const Workspace& workspace, View view)
{
    const TaskSession& session = workspace.session();
    const View unsure = session.sorts() ? View::Ask : View::Unsure;
    const qsizetype answers = std::ranges::count_if(session.book().marks(), [](const Mark& mark) {
        return isAnswer(mark.label) && isSteered(mark.origin);
    });
    const auto& effect = workspace.progress().effect();
    if (answers < kFirstReview && !isQueue(view)) {
        const bool few = !session.sorts() && session.runs().shown()->pickCount < kFewPicks;
        return {Kind::Show, tr("Review the suggestions"),
                few ? tr("Ten picks that differ from each other work best. The suggestions help to "
                         "find them.")
                    : tr("Each answer teaches the model."),
                session.sorts() ? View::Ask : View::Suggested};
    }
    if (answers < kFirstReview) {
        return {};
    }
    if (effect ? !effect->hasLeveledOff() && answers < kMostAnswers : answers < kAnswersToGoOn) {
        return {Kind::Show, tr("Answer the unsure ones"),
                effect && effect->ofUnsure
                    ? tr("%1 More answers may well help.").arg(describeEffect(*effect))
                    : tr("Images near the threshold teach the model most."),
                unsure};
    }
    NextStep step = checkStep(session);
    if (effect && effect->ofUnsure) {
        step.reason = effect->hasLeveledOff()
                          ? tr("More labeling has stopped helping. %1").arg(describeEffect(*effect))
                          : describeEffect(*effect) + u' ' + step.reason;
    }
    return step;
}

} // namespace

View dueCheck(const TaskSession& session)
{
    const Run* run = session.runs().shown();
    const bool unsettled = run != nullptr && run->cut() && !run->cut()->settled();
    return session.task() == Task::Find && !session.auditor().started() &&
                   (run == nullptr || unsettled)
               ? View::Cut
               : View::Audit;
}

NextStep nextStepOf(const Workspace& workspace, View view)
{
    const TaskSession& session = workspace.session();
    const Run* run = session.runs().shown();
    if (session.runs().running() || (run != nullptr && run->pending > 0 && isBlind(view))) {
        return {};
    }
    if (session.task() == Task::Drift) {
        return driftStep(session, view);
    }
    if (run == nullptr) {
        const bool waitsForRun =
            !workspace.scheduler().retrains() || session.settings().encoder.trainsNetwork();
        return waitsForRun && std::ranges::contains(session.book().labels(), Label::Positive)
                   ? NextStep{Kind::Run, tr("Run")}
                   : NextStep();
    }
    if (run->pending > 0) {
        return {Kind::Show,
                tr("Review the suggestions"),
                {},
                session.sorts() ? View::Ask : View::Suggested};
    }
    if (isBlind(view) || run->applied || session.auditor().started() || session.auditor().ended()) {
        NextStep step = checkStep(session);
        step.reason = run->applied && !isBlind(view) ? QString() : step.reason;
        return step;
    }
    return reviewStep(workspace, view);
}

} // namespace kindred
