#include "ui/gallery/guidance.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"

#include <QFileInfo>

namespace kindred {
namespace {

QString driftHint(const Workspace& workspace)
{
    if (workspace.session().runs().running()) {
        return tr("Comparing the other images with the reference…");
    }
    return !workspace.session().book().hasReference()
               ? tr("Tick the folder that you trust under “Trusted”, or select images and press "
                    "{R}.")
               : tr("Press Run to compare the other images with the reference.");
}

QString sortHint(const Workspace& workspace, View view)
{
    const TaskSession& session = workspace.session();
    const Run* run = session.runs().shown();
    if (session.book().classes().classes.isEmpty()) {
        return tr("Choose an image and press {K} to name its class. A few examples of each class "
                  "are enough.");
    }
    if (!isOfAllClasses(view)) {
        return tr("This tab is about “%1”. {P} says that an image is that, {X} that it is not, and "
                  "{F6} goes to the next class.")
            .arg(session.focusName());
    }
    QString keys = tr("1 to 9 give a class, {K} finds or adds one, and {N} is none of these.");
    if (run == nullptr || !run->isSort()) {
        return keys;
    }
    return keys + (view == View::Ask ? tr(" {P} agrees with the class shown.")
                                     : tr(" {A} shows what is most worth asking."));
}

QString findHint(const Workspace& workspace, View view)
{
    if (workspace.session().sorts()) {
        return sortHint(workspace, view);
    }
    if (const Run* run = workspace.session().runs().shown(); run != nullptr && run->applied) {
        return tr("These are a saved model’s scores. {P} and {X} correct the result, and Run "
                  "trains a new model on your picks.");
    }
    if (!std::ranges::contains(workspace.session().book().labels(), Label::Positive)) {
        return tr("Press {P} on an image that you want. {/} searches by words, {L} shows more like "
                  "one image, and {?} lists the keys.");
    }
    if (workspace.session().runs().shown() == nullptr &&
        workspace.session().settings().encoder.trainsNetwork()) {
        return tr("A network needs many examples: pick a hundred or more, then press Run.");
    }
    if (workspace.session().runs().shown() == nullptr) {
        return workspace.scheduler().retrains() ? tr("Go on picking. Suggestions follow once the "
                                                     "first images have been embedded.")
                                                : tr("Pick ten or so, then press Run.");
    }
    if (view == View::All || view == View::Positives) {
        return tr("Suggestions are ready under Review.");
    }
    return factsOf(view).help +
           tr(" {P} picks, {X} rejects, and {Shift+X} rejects all up to the cursor.");
}

QString emptyQueueText(const Workspace& workspace, View view)
{
    const Run* run = workspace.session().runs().shown();
    const bool drift = workspace.session().task() == Task::Drift;
    if (run == nullptr && workspace.session().runs().running()) {
        return workspace.session().runs().waiting()
                   ? tr("The images are being embedded. A partial result comes first.")
                   : tr("The run is under way.");
    }
    if (workspace.session().sorts() && (run == nullptr || (view == View::Ask && !run->isSort()))) {
        return tr("Give a few images their classes, and suggestions appear here.");
    }
    if (run == nullptr && !workspace.session().settings().words.isEmpty()) {
        return tr("The best images for your words appear here as they are embedded.");
    }
    if (run == nullptr) {
        return drift || !workspace.session().book().picks().isEmpty() ||
                       workspace.session().settings().encoder.trainsNetwork()
                   ? tr("Press Run to rank the images.")
                   : tr("Pick an image with {P}, and suggestions appear here.");
    }
    if (view == View::Round) {
        return workspace.session().runs().hasRounds() ? tr("None in this %1.").arg(stepNoun(*run))
                                                      : tr("This run has no rounds.");
    }
    return drift ? tr("No image is flagged. Lower the threshold to see the most unusual.")
                 : tr("The run on show ranked no unlabeled image.");
}

} // namespace

QString hintFor(const Workspace& workspace, View view)
{
    const TaskSession& session = workspace.session();
    if (session.task() == Task::Drift && session.runs().shown() == nullptr) {
        return driftHint(workspace);
    }
    if (session.task() == Task::Drift && view == View::Suggested) {
        return tr("{P} agrees that an image has shifted, and {X} says that it has not. {D} shows "
                  "it large beside its nearest reference.");
    }
    if (session.sorts()) {
        return sortHint(workspace, view);
    }
    return session.task() == Task::Drift || isBlind(view) || isOfRounds(view) ||
                   view == View::Compare
               ? factsOf(view).help
               : findHint(workspace, view);
}

QString emptyTextFor(const Workspace& workspace, const GalleryModel& model)
{
    const View view = model.view();
    if (model.isListing()) {
        return tr("Listing the images…");
    }
    if (model.hidden() > 0) {
        if (!model.choice().filter.date || !workspace.project().explorer().dates().isEmpty()) {
            return tr("The filter hides all of them.");
        }
        return workspace.project().explorer().readingDates()
                   ? tr("Reading dates…")
                   : tr("Reading the dates was stopped. Press {F5} to read them again.");
    }
    if ((view == View::Prior || view == View::Diverse) &&
        !workspace.project().explorer().wholeCatalog()) {
        return tr("This starts once the pool has been embedded.");
    }
    switch (view) {
    case View::All:
        if (workspace.watch().view().shown && workspace.project().pool().roots().isEmpty()) {
            return tr(
                "The Watch panel shows the flagged images here, or those since an alarm began.");
        }
        return workspace.project().pool().scanning()
                   ? tr("Looking for images…")
                   : tr("No images. Drop a folder here to add it.");
    case View::Reference:
        return driftHint(workspace);
    case View::Positives:
        return workspace.session().task() == Task::Drift
                   ? tr("Press {P} on an image that you know has shifted. This is optional.")
                   : tr("No picks yet. Click an image that you want more of, and press {P}.");
    case View::Cut:
        return workspace.session().runs().shown() == nullptr ? tr("Pick some images first.")
                                                             : tr("There is nothing to ask.");
    case View::Prior:
        return tr("Every image has a label.");
    case View::Audit:
        return tr("Draw a random sample, and its images appear here.");
    default:
        if (view == View::Similar && !workspace.session().settings().words.isEmpty()) {
            return tr("The best images for your words appear here as they are embedded.");
        }
        return isList(view) ? tr("None.") : emptyQueueText(workspace, view);
    }
}

} // namespace kindred
