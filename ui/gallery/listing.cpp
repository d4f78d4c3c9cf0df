#include "ui/gallery/listing.h"

#include "base/words.h"
#include "project/reference.h"
#include "session/queues.h"

#include <map>
#include <random>
#include <ranges>

#include <QTimeZone>

namespace kindred {
namespace {

/// Ties keep their order. Each key is made once.
template <typename KeyOf>
Items sortedBy(const Items& images, KeyOf keyOf)
{
    std::vector<std::pair<decltype(keyOf(ItemId())), qsizetype>> keys;
    keys.reserve(images.size());
    for (const ItemId item : images) {
        keys.emplace_back(keyOf(item), keys.size());
    }
    std::ranges::sort(keys);
    Items sorted(images.size());
    std::ranges::transform(keys, sorted.begin(),
                           [&](const auto& key) { return images[key.second]; });
    return sorted;
}

/// Puts the folder "week 5" before "week 10". The images of a folder keep their order.
Items byFolder(const Items& images)
{
    std::multimap<QString, std::span<const ItemId>> folders;
    const auto together = [](ItemId a, ItemId b) { return a.folder() == b.folder(); };
    for (const auto run : std::span(images) | std::views::chunk_by(together)) {
        folders.emplace(naturalKey(run.front().folder()) + u'/', run);
    }
    Items sorted;
    sorted.reserve(images.size());
    std::ranges::copy(folders | std::views::values | std::views::join, std::back_inserter(sorted));
    return sorted;
}

} // namespace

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

Items Listing::ordered(View view, Items images) const
{
    const Ranking& ranking = snapshot.ranking;
    const auto timeOf = [&](ItemId item) {
        const Rank rank = ranking.ranks.value(item);
        const qint64 taken = rank.isValid() ? ranking.run.images[ranking.images[rank]].taken : 0;
        return taken != 0
                   ? taken
                   : snapshot.dates.value(item).startOfDay(QTimeZone::UTC).toSecsSinceEpoch();
    };
    // Images without a score go last either way.
    const auto byScore = [&](qint64 direction) {
        return sortedBy(images, [&](ItemId item) {
            const Rank rank = ranking.ranks.value(item);
            return std::pair(!rank.isValid(), direction * rank);
        });
    };
    switch (takesOrder(view, snapshot.task) ? choice.order : Order::Usual) {
    case Order::Name:
        return sortedBy(images,
                        [](ItemId item) { return naturalKey(item.fileName().toCaseFolded()); });
    case Order::Time:
        return sortedBy(images, timeOf);
    case Order::HighScore:
        return byScore(1);
    case Order::LowScore:
        return byScore(-1);
    case Order::Random:
        std::ranges::shuffle(images, std::mt19937(choice.shuffle));
        return images;
    default:
        return view == View::All ? byFolder(images) : images;
    }
}

Listed Listing::cellsOf(View view, Items images, const Cells& old, qsizetype staying) const
{
    const qsizetype all = images.size();
    images = filtered(std::move(images), isBlind(view) ? Filter() : choice.filter, snapshot);
    // What lies behind an image that was just labeled has yet to be seen, so it is listed again.
    Listed listed{old.first(staying).withoutMismatches(snapshot.labels), all - images.size()};
    images = ordered(view, std::move(images));
    if (staying > 0) {
        const Items front = listed.cells.imagesIn(0, staying);
        const QSet<ItemId> placed(front.begin(), front.end());
        images.removeIf([&](const ItemId item) { return placed.contains(item); });
    }
    const bool fold =
        choice.fold && snapshot.task == Task::Find && !isBlind(view) && view != View::Round;
    Cells rest = fold ? Cells::folded(std::move(images), snapshot) : Cells{std::move(images)};
    // A queue has already put first what it wants to be seen.
    listed.cells.append(fold && view == View::All && choice.order != Order::LowScore
                            ? rest.withBestOnTop(snapshot.ranking)
                            : std::move(rest));
    listed.keepsPlaces =
        !old.items.isEmpty() &&
        (staying > 0 || std::ranges::mismatch(old.items, std::as_const(listed.cells.items)).in1 ==
                            old.items.end());
    return listed;
}

} // namespace kindred
