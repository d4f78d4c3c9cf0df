#include "ui/gallery/guidance.h"

#include "base/words.h"
#include "results/wording.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString driftHint(const Workspace& workspace)
{
    if (workspace.session().runs().running()) {
        return u"Comparing the other images with the reference…"_s;
    }
    return workspace.session().book().referenceFolders().isEmpty() &&
                   !std::ranges::contains(workspace.session().book().labels(), Label::Reference)
               ? u"Tick the folder that you trust under “Ref.”, or select images and press R."_s
               : u"Press Run to compare the other images with the reference."_s;
}

QString sortHint(const Workspace& workspace, View view)
{
    const TaskSession& session = workspace.session();
    const Run* run = session.runs().shown();
    if (session.book().classes().classes.isEmpty()) {
        return u"Choose an image and press K to name its class. A few examples of each class are enough."_s;
    }
    if (!isOfAllClasses(view)) {
        return u"This tab is about “%1”. P says that an image is that, X that it is not, and F6 goes to the next class."_s
            .arg(session.focusName());
    }
    QString keys = u"1 to 9 give a class, K finds or adds one, and N is none of these."_s;
    if (run == nullptr || !run->isSort()) {
        return keys;
    }
    return keys + (view == View::Ask ? u" P agrees with the class shown."_s
                                     : u" A shows what is most worth asking."_s);
}

QString findHint(const Workspace& workspace, View view)
{
    if (workspace.session().sorts()) {
        return sortHint(workspace, view);
    }
    if (const Run* run = workspace.session().runs().shown(); run != nullptr && run->applied) {
        return u"These are a saved model’s scores. P and X correct the result, and Run trains a new model on your picks."_s;
    }
    if (!std::ranges::contains(workspace.session().book().labels(), Label::Positive)) {
        return u"Press P on an image that you want. S shuffles, L shows more like one image, and ? lists the keys."_s;
    }
    if (workspace.session().runs().shown() == nullptr &&
        workspace.session().settings().encoder.trainsNetwork()) {
        return u"A network needs many examples: pick a hundred or more, then press Run."_s;
    }
    if (workspace.session().runs().shown() == nullptr) {
        return workspace.scheduler().retrains()
                   ? u"Go on picking. Suggestions follow once the first images have been embedded."_s
                   : u"Pick ten or so, then press Run."_s;
    }
    if (view == View::All || view == View::Positives) {
        return u"Suggestions are ready: press Ctrl+3. C settles how many of them you want."_s;
    }
    return factsOf(view).help +
           u" P picks, X rejects, and Shift+X rejects all unlabeled up to the cursor."_s;
}

/// Images are flagged whatever the verdict, so one without drift must not pass for "all is well".
QString flaggedText(const Workspace& workspace)
{
    const Runs& runs = workspace.session().runs();
    const Run& run = *runs.shown();
    if (const QString fewOdd = describeFewOdd(run); !fewOdd.isEmpty()) {
        return u' ' + fewOdd;
    }
    if (run.driftResult().verdict.drift() || run.driftResult().verdict.pool.images == 0 ||
        runs.aboveThreshold() == 0) {
        return {};
    }
    return u" Flagged as odd: %1."_s.arg(countText(runs.aboveThreshold(), u"image"_s));
}

QString partialText(const Workspace& workspace, const Run& run, View view)
{
    const QString rest = run.isDrift() ? u"The verdict may change. "_s + describeVerdict(run)
                                       : findHint(workspace, view);
    return u"Partial ranking of %1, with %2 to come. %3"_s.arg(
        countText(run.images.size(), u"image"_s), countText(run.pending), rest);
}

QString emptyQueueText(const Workspace& workspace, View view)
{
    const Run* run = workspace.session().runs().shown();
    const bool drift = workspace.session().task() == Task::Drift;
    if (run == nullptr && workspace.session().runs().running()) {
        return workspace.session().runs().waiting()
                   ? u"The images are being embedded. A partial result comes first."_s
                   : u"The run is under way."_s;
    }
    if (workspace.session().sorts() && (run == nullptr || (view == View::Ask && !run->isSort()))) {
        return u"Give a few images their classes, and suggestions appear here."_s;
    }
    if (run == nullptr && !workspace.session().settings().words.isEmpty()) {
        return u"The best images for your words appear here as they are embedded."_s;
    }
    if (run == nullptr) {
        return drift || !workspace.session().book().picks().isEmpty() ||
                       workspace.session().settings().encoder.trainsNetwork()
                   ? u"Press Run to rank the images."_s
                   : u"Pick an image with P, and suggestions appear here."_s;
    }
    if (view == View::Round) {
        return workspace.session().runs().hasRounds() ? u"None in this %1."_s.arg(stepNoun(*run))
                                                      : u"This run has no rounds."_s;
    }
    return drift ? u"No image is flagged. Lower the threshold to see the most unusual."_s
                 : u"The run on show ranked no unlabeled image."_s;
}

} // namespace

Headline headlineFor(const Workspace& workspace, View view)
{
    const Run* run = workspace.session().runs().shown();
    if (run != nullptr && run->pending > 0 && !isBlind(view)) {
        return {partialText(workspace, *run, view), Headline::Kind::Caution};
    }
    if (workspace.session().task() == Task::Drift) {
        const QString batch = run != nullptr && run->applied
                                  ? QFileInfo(run->poolFolder).fileName() + u": "_s
                                  : QString();
        return run != nullptr && run->isDrift()
                   ? Headline{batch + describeVerdict(*run) + flaggedText(workspace),
                              Headline::Kind::Verdict}
                   : Headline{driftHint(workspace)};
    }
    if (workspace.session().sorts()) {
        return {sortHint(workspace, view)};
    }
    if (isBlind(view) || isOfRounds(view) || view == View::Compare) {
        return {factsOf(view).help};
    }
    if (run != nullptr && run->foundNothing()) {
        return {describeNothingFound(*run), Headline::Kind::Verdict};
    }
    if (run != nullptr && !run->warnings.isEmpty() && view != View::All) {
        return {u"Caution: "_s + run->warnings.join(u' '), Headline::Kind::Caution};
    }
    return {findHint(workspace, view)};
}

QString emptyTextFor(const Workspace& workspace, const GalleryModel& model)
{
    const View view = model.view();
    if (model.isListing()) {
        return u"Listing the images…"_s;
    }
    if (model.hidden() > 0) {
        if (!model.choice().filter.date || !workspace.project().explorer().dates().isEmpty()) {
            return u"The filter hides all of them."_s;
        }
        return workspace.project().explorer().readingDates()
                   ? u"Reading dates…"_s
                   : u"Reading the dates was stopped. Press F5 to read them again."_s;
    }
    if ((view == View::Prior || view == View::Diverse) &&
        !workspace.project().explorer().wholeCatalog()) {
        return u"This starts once the pool has been embedded."_s;
    }
    switch (view) {
    case View::All:
        return workspace.project().pool().scanning()
                   ? u"Looking for images…"_s
                   : u"No images. Drop a folder here to add it."_s;
    case View::Reference:
        return driftHint(workspace);
    case View::Positives:
        return workspace.session().task() == Task::Drift
                   ? u"Press P on an image that you know has shifted. This is optional."_s
                   : u"No picks yet. Click an image that you want more of, and press P."_s;
    case View::Cut:
        return workspace.session().runs().shown() == nullptr ? u"Pick some images first."_s
                                                             : u"There is nothing to ask."_s;
    case View::Prior:
        return u"Every image has a label."_s;
    case View::Audit:
        return u"Draw a sample, and its images appear here."_s;
    default:
        if (view == View::Similar && !workspace.session().settings().words.isEmpty()) {
            return u"The best images for your words appear here as they are embedded."_s;
        }
        return isList(view) ? u"None."_s : emptyQueueText(workspace, view);
    }
}

} // namespace kindred
