#include "ui/gallery/listing.h"

#include "project/reference.h"
#include "session/queues.h"

#include <random>

namespace kindred {

bool Listing::covers(View view)
{
    return view == View::All || view == View::Reference || isQueue(view);
}

Items Listing::imagesOf(View view) const
{
    switch (view) {
    case View::Suggested:
        return suggestedQueue(snapshot, group);
    case View::Ask:
        return askQueue(snapshot);
    case View::Unsure:
        return unsureQueue(snapshot);
    case View::Diverse:
        return diverseQueue(snapshot);
    case View::Reference:
        return referenceIn(snapshot.labels, snapshot.referenceFolders, snapshot.pool);

    case View::Positives:
        return itemsWith(snapshot.labels, Label::Positive);
    default:
        return snapshot.pool;
    }
}

qsizetype Listing::countOf(View view) const
{
    return filtered(imagesOf(view), choice.filter, snapshot).size();
}

Listed Listing::cellsOf(View view, Items images, const Cells& old, qsizetype staying) const
{
    const qsizetype all = images.size();
    images = filtered(std::move(images), isBlind(view) ? Filter() : choice.filter, snapshot);
    // What lies behind an image that was just labeled has yet to be seen, so it is listed again.
    Listed listed{old.first(staying).withoutMismatches(snapshot.labels), all - images.size()};
    if (view == View::All && choice.shuffle != 0) {
        std::ranges::shuffle(images, std::mt19937(choice.shuffle));
    }
    if (staying > 0) {
        const Items front = listed.cells.imagesIn(0, staying);
        const QSet<ItemId> placed(front.begin(), front.end());
        images.removeIf([&](const ItemId item) { return placed.contains(item); });
    }
    const bool fold =
        choice.fold && snapshot.task == Task::Find && !isBlind(view) && view != View::Round;
    Cells rest = fold ? Cells::folded(std::move(images), snapshot) : Cells{std::move(images)};
    // A queue has already put first what it wants to be seen.
    listed.cells.append(fold && view == View::All ? rest.withBestOnTop(snapshot.ranking)
                                                  : std::move(rest));
    listed.keepsPlaces =
        !old.items.isEmpty() &&
        (staying > 0 || std::ranges::mismatch(old.items, std::as_const(listed.cells.items)).in1 ==
                            old.items.end());
    return listed;
}

} // namespace kindred
