#include "watch/acceptance.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/drift/verdict.h"
#include "compute/ordering.h"
#include "watch/openwatch.h"
#include "watch/streamreference.h"

#include <QFileInfo>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxAcceptedImages = 300;

Result<OpenWatch> openDriftWatch(const WatchRequest& request, const Job& job)
{
    if (!QFileInfo::exists(request.project)) {
        return fail("The project %1 does not exist.", request.project);
    }
    return taskOfModel(request.model.model) == Task::Find
               ? misuse("%1 is no Drift model, so it has no reference.", request.model.model)
               : OpenWatch::of(request, job);
}

/// Images that may join the reference.
struct Candidates {
    AcceptedChange change;
    /// For each, whether the watch flagged it.
    std::vector<bool> flagged;
};

/// A sample of the images from number `began` on, as far as their files are still the same.
Result<Candidates> imagesSince(qint64 began, OpenWatch& open, const Job& job)
{
    TRY_ASSIGN(
        QList<Arrival> arrivals,
        open.ledger.arrivals(open.watch.id, began, open.watch.state.images, kMaxAcceptedImages));
    arrivals.removeIf([&](const Arrival& one) {
        return FileStamp::of(joinPath(open.watch.folder, one.file.path)).modified !=
               one.file.stamp.modified;
    });
    QStringList paths;
    for (const Arrival& one : std::as_const(arrivals)) {
        paths << joinPath(open.watch.folder, one.path());
    }
    job.report({kindred::tr("Accepting the change")});
    TRY_ASSIGN(const QList<StreamImage> images, open.scorer.score(paths, job));
    AcceptedChange change;
    std::vector<bool> flagged;
    for (const auto& [arrival, image] : std::views::zip(std::as_const(arrivals), images)) {
        if (image.problem.isEmpty()) {
            change.features.append(image.features);
            change.heats.push_back(image.heat);
            flagged.push_back(arrival.flagged);
            change.groups.push_back(static_cast<std::int32_t>(arrival.group));
        }
    }
    change.heats.resize(open.scorer.model().patches.empty() ? 0 : change.heats.size());
    return Candidates{change, flagged};
}

/// Leaves out the images that would still be far odder than most flagged ones once all had joined.
/// A defect among them would otherwise come to count as usual, and hide others of its kind.
Result<AcceptedChange> withoutOddOnes(const Candidates& candidates, const OpenWatch& open,
                                      const Job& job)
{
    // In median absolute deviations, which is over five standard deviations of normal values.
    constexpr float kFence = 8;
    const AcceptedChange& all = candidates.change;
    TRY_ASSIGN(const QList<AcceptedChange> earlier, open.ledger.acceptedChanges(open.watch));
    TRY_ASSIGN(const StreamReference joined,
               StreamReference::of(open.scorer.model(), earlier + QList{all},
                                   open.watch.state.settings, job));
    const std::vector<float>& oddness = joined.oddness.ofReference();
    std::vector<float> ofFlagged;
    for (const auto& [odd, flagged] : std::views::zip(oddness, candidates.flagged)) {
        if (flagged) {
            ofFlagged.push_back(odd);
        }
    }
    if (std::ssize(ofFlagged) < kMinToTrain) {
        return all;
    }
    const float usual = medianOf(ofFlagged);
    std::ranges::transform(ofFlagged, ofFlagged.begin(),
                           [=](float odd) { return std::abs(odd - usual); });
    const float fence = usual + kFence * medianOf(ofFlagged);
    AcceptedChange kept;
    for (std::int64_t row = 0; row < all.features.rows; ++row) {
        if (oddness[row] <= fence) {
            kept.features.append(all.features.row(row));
            kept.groups.push_back(all.groups[row]);
            if (!all.heats.empty()) {
                kept.heats.push_back(all.heats[row]);
            }
        }
    }
    return kept;
}

/// Starts the test anew on the reference with `added`, or else without its last accepted change.
Result<QJsonObject> changeReference(const OpenWatch& open,
                                    const std::optional<AcceptedChange>& added,
                                    const QString& message, const Job& job)
{
    TRY_ASSIGN(QList<AcceptedChange> changes, open.ledger.acceptedChanges(open.watch));
    added ? changes.append(*added) : changes.removeLast();
    TRY_ASSIGN(const StreamReference reference,
               StreamReference::of(open.scorer.model(), changes, open.watch.state.settings, job));
    // The watch may go on meanwhile.
    while (!job.stop.stop_requested()) {
        TRY_ASSIGN(Watch watch, open.ledger.watch(open.watch.id));
        if (watch.state.accepted != open.watch.state.accepted) {
            return failure("Someone else has just changed this watch's reference.");
        }
        watch.state.test = reference.test.start();
        watch.state.accepted.resize(watch.state.accepted.size() - (added ? 0 : 1));
        QJsonObject event =
            WatchEvent::make(added ? u"accepted"_s : u"reverted"_s, watch,
                             {{u"image"_s, watch.state.images}, {u"message"_s, message}});
        TRY_ASSIGN(const bool written,
                   open.ledger.commit({.watch = watch, .events = {event}, .accepted = added}));
        if (written) {
            return event;
        }
    }
    return stopped();
}

} // namespace

Result<QJsonObject> acceptChange(const WatchRequest& request, const Job& job)
{
    TRY_ASSIGN(OpenWatch open, openDriftWatch(request, job));
    const auto& alarm = open.watch.state.test->alarm;
    if (!alarm) {
        return fail("There is no change to accept: no alarm of drift stands for %1.",
                    request.folder);
    }
    TRY_ASSIGN(const Candidates candidates, imagesSince(alarm->began, open, job));
    TRY_ASSIGN(const AcceptedChange change, withoutOddOnes(candidates, open, job));
    const qint64 images = change.features.rows;
    if (const qint64 groups = countGroups(change.groups, images);
        images < kMinToClear || groups < kMinReferenceGroups) {
        return fail("The change is too new to accept. That takes %1 from %2, and the folder holds "
                    "%3 from %4 since it began.",
                    countText(kMinToClear, u"image"_s), countText(kMinReferenceGroups, u"group"_s),
                    countText(images), countText(groups));
    }
    QString message = kindred::tr("The change is accepted, and %1 have joined the reference.")
                          .arg(countText(images, u"image"_s));
    if (const qint64 leftOut = candidates.change.features.rows - images; leftOut > 0) {
        message += kindred::tr(" Left out as odd even among those: %1.")
                       .arg(countText(leftOut, u"image"_s));
    }
    return changeReference(open, change, message, job);
}

Result<QJsonObject> revertChange(const WatchRequest& request, const Job& job)
{
    TRY_ASSIGN(const OpenWatch open, openDriftWatch(request, job));
    if (open.watch.state.accepted.isEmpty()) {
        return fail("No change has been accepted for %1.", request.folder);
    }
    return changeReference(open, std::nullopt,
                           kindred::tr("The last accepted change has left the reference."), job);
}

} // namespace kindred
