#include "ui/gallery/listing.h"

#include "workflows/queues.h"
#include "workflows/reference.h"

#include <random>

namespace kindred {

bool Listing::covers(View view)
{
    return view == View::All || view == View::Reference || view == View::Similar || isQueue(view);
}

QStringList Listing::imagesOf(View view) const
{
    switch (view) {
    case View::Suggested:
        return suggestedQueue(scene, group);
    case View::Unsure:
        return unsureQueue(scene);
    case View::Diverse:
        return diverseQueue(scene);
    case View::Reference:
        return referenceIn(scene.labels, scene.referenceFolders, scene.pool);
    case View::Similar:
        return similar;
    case View::Positives:
        return pathsWith(scene.labels, Label::Positive);
    default:
        return scene.pool;
    }
}

qsizetype Listing::countOf(View view) const
{
    return filtered(imagesOf(view), choice.filter, scene).size();
}

Listed Listing::cellsOf(View view, QStringList images, const Cells& old, qsizetype staying) const
{
    const qsizetype all = images.size();
    images = filtered(std::move(images), isBlind(view) ? Filter() : choice.filter, scene);
    // What lies behind an image that was just labelled has yet to be seen, so it is listed again.
    Listed listed{old.first(staying).withoutMismatches(scene.labels), all - images.size()};
    if (view == View::All && choice.shuffle != 0) {
        std::ranges::shuffle(images, std::mt19937(choice.shuffle));
    }
    if (staying > 0) {
        const QStringList front = listed.cells.imagesIn(0, staying);
        const QSet<QString> placed(front.begin(), front.end());
        images.removeIf([&](const QString& path) { return placed.contains(path); });
    }
    const bool fold =
        choice.fold && scene.task == Task::Find && !isBlind(view) && view != View::Round;
    listed.cells.append(fold ? Cells::folded(std::move(images), scene) : Cells{std::move(images)});
    listed.keepsPlaces =
        !old.paths.isEmpty() &&
        (staying > 0 || std::ranges::mismatch(old.paths, std::as_const(listed.cells.paths)).in1 ==
                            old.paths.end());
    return listed;
}

} // namespace kindred
