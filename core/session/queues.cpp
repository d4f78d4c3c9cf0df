#include "session/queues.h"

#include "compute/explore/likeness.h"
#include "compute/metrics/metrics.h"
#include "platform/paths.h"
#include "project/reference.h"
#include "results/slices.h"
#include "results/sortresults.h"

#include <QSet>

namespace kindred {
namespace {

constexpr qsizetype kMinLikely = 100;
/// These three bound the time, since the window waits for it.
constexpr qsizetype kMaxLikely = 600;
constexpr qsizetype kMaxPicks = 200;
constexpr std::size_t kDiverse = 100;

/// The ranks that a queue may offer, in order.
QList<Rank> openRanks(const GallerySnapshot& snapshot)
{
    const Ranking& ranking = snapshot.ranking;
    // The run's own order is that of the paths in memory, so this goes far faster than by rank.
    std::vector<bool> open(ranking.run.images.size());
    for (const ImageIndex image : ranking.run.images.indices()) {
        open[image] = isInsideAny(ranking.run.images[image].item, snapshot.roots);
    }
    for (const auto& [item, label] : snapshot.labels.asKeyValueRange()) {
        if (const Rank rank = ranking.ranks.value(item); rank.isValid() && label != Label::Vetoed) {
            open[ranking.images[rank]] = false;
        }
    }
    QList<Rank> ranks;
    std::ranges::copy_if(ranking.items.indices(), std::back_inserter(ranks),
                         [&](Rank rank) -> bool { return open[ranking.images[rank]]; });
    return ranks;
}

Items itemsAt(const Ranking& ranking, const QList<Rank>& ranks)
{
    Items items(ranks.size());
    std::ranges::transform(ranks, items.begin(), [&](Rank rank) { return ranking.items[rank]; });
    return items;
}

/// For each class, and last for the clusters, the images to ask about in order.
QList<ImageIndices> questionsOfClasses(const GallerySnapshot& snapshot)
{
    constexpr std::size_t kAskedOfClass = 100;
    const Run& run = snapshot.ranking.run;
    const SortLabels& labels = snapshot.classes;
    const Items all = labels.items();
    const QSet<ItemId> labeled(all.begin(), all.end());
    const auto isOpen = [&](ItemId item, const QString& name) {
        const qsizetype k = labeled.contains(item) ? labels.indexOf(name) : -1;
        return isInsideAny(item, snapshot.roots) &&
               (k < 0 || !isAnswer(labels.markFor(item, k).label));
    };
    const ClassDecider decider(run, labels);
    std::vector<std::multimap<float, ImageIndex>> nearest(run.sort.classes.size());
    for (const ImageIndex i : run.images.indices()) {
        for (const std::vector<float> margins = decider.marginsOf(i);
             auto&& [own, margin, one] : std::views::zip(nearest, margins, run.sort.classes)) {
            const bool isNear = !std::isnan(margin) && (own.size() < kAskedOfClass ||
                                                        std::abs(margin) < own.rbegin()->first);
            if (isNear && isOpen(run.images[i].item, one.name)) {
                own.emplace(std::abs(margin), i);
            }
            if (own.size() > kAskedOfClass) {
                own.erase(std::prev(own.end()));
            }
        }
    }
    QList<ImageIndices> lanes;
    for (const auto& own : nearest) {
        const auto images = own | std::views::values;
        lanes.emplaceBack(images.begin(), images.end());
    }
    ImageIndices& typical = lanes.emplaceBack();
    for (const UnnamedCluster& cluster : run.clusters) {
        if (const ImageIndex first = cluster.members.value(0);
            first.isValid() && !labeled.contains(run.images[first].item)) {
            typical << first;
        }
    }
    return lanes;
}

} // namespace

Items suggestedQueue(const GallerySnapshot& snapshot, qsizetype group)
{
    const Ranking& ranking = snapshot.ranking;
    QList<Rank> ranks = openRanks(snapshot);
    if (snapshot.task == Task::Drift) {
        ranks.removeIf([&, above = ranking.aboveThreshold()](Rank rank) {
            const RunImage& image = ranking.run.images[ranking.images[rank]];
            return rank >= above || image.picked || (group >= 0 && image.shiftGroup != group) ||
                   labelIn(snapshot.labels, snapshot.referenceFolders, image.item) ==
                       Label::Reference;
        });
        // Where the whole pool has shifted a little, the method's scores would bury the defects.
        std::ranges::stable_partition(
            ranks, [&](Rank rank) { return ranking.run.isOdd(ranking.images[rank]); });
    }
    return itemsAt(ranking, ranks);
}

Items unsureQueue(const GallerySnapshot& snapshot)
{
    const Ranking& ranking = snapshot.ranking;
    QList<Rank> ranks = openRanks(snapshot);
    const double cut = std::clamp(logitOf(ranking.run.threshold), -1e3, 1e3);
    const auto below = std::ranges::lower_bound(ranks, Rank(ranking.aboveThreshold()));
    std::reverse(ranks.begin(), below);
    std::ranges::inplace_merge(ranks, below, {}, [&](Rank rank) {
        return std::abs(ranking.run.logits[ranking.images[rank]] - cut);
    });
    return itemsAt(ranking, ranks);
}

Items cutQuestions(const Ranking& ranking, const Labels& labels)
{
    // So many ranks either way are searched for an image of a group that has not been asked about.
    constexpr qsizetype kReach = 3;
    const qsizetype size = ranking.items.size();
    const auto groupAt = [&](qsizetype rank) {
        return ranking.run.images[ranking.images[rank]].group;
    };
    Items chosen;
    QList<SharedText> groups;
    for (const double share :
         ranking.run.cut() ? ranking.run.cut()->questions : std::vector<double>()) {
        const auto centre =
            static_cast<qsizetype>(std::clamp(share, 0.0, 1.0) * static_cast<double>(size));
        for (qsizetype step = 0; step < 2 * (size + kReach); ++step) {
            // The first steps want a new group, and the rest start again from the centre for any.
            const bool choosy = step <= 2 * kReach;
            const qsizetype away = choosy ? step : step - 2 * kReach - 1;
            const qsizetype rank = centre + (away % 2 == 0 ? away / 2 : -(away + 1) / 2);
            if (rank >= 0 && rank < size && !labels.contains(ranking.items[rank]) &&
                !chosen.contains(ranking.items[rank]) &&
                (!choosy || groupAt(rank).isEmpty() || !groups.contains(groupAt(rank)))) {
                chosen << ranking.items[rank];
                groups << groupAt(rank);
                break;
            }
        }
    }
    return chosen;
}

Items askQueue(const GallerySnapshot& snapshot)
{
    const Run& run = snapshot.ranking.run;
    if (!run.isSort()) {
        return {};
    }
    const QList<ImageIndices> lanes = questionsOfClasses(snapshot);
    const qsizetype longest = std::ranges::max(lanes, {}, &ImageIndices::size).size();
    Items first;
    Items later;
    QSet<ItemId> asked;
    QSet<SharedText> groups;
    for (qsizetype turn = 0; turn < longest; ++turn) {
        for (const ImageIndices& lane : lanes) {
            if (turn < lane.size() && !asked.contains(run.images[lane[turn]].item)) {
                const RunImage& image = run.images[lane[turn]];
                (image.group.isEmpty() || !groups.contains(image.group) ? first : later)
                    << image.item;
                asked << image.item;
                groups << image.group;
            }
        }
    }
    return first + later;
}

Items diverseQueue(const GallerySnapshot& snapshot)
{
    const Catalog* catalog = snapshot.catalog.get();
    if (catalog == nullptr) {
        return {};
    }
    const auto rowsOf = [catalog](const Items& items, qsizetype most) {
        QList<Row> rows;
        for (const ItemId item : items) {
            rows << catalog->rowOf.value(item);
        }
        rows.removeAll(Row());
        rows = spreadOver(rows, most);
        return std::vector<std::int64_t>(rows.begin(), rows.end());
    };
    const QList<Rank> ranks = openRanks(snapshot);
    const qsizetype above =
        std::ranges::lower_bound(ranks, Rank(snapshot.ranking.aboveThreshold())) - ranks.begin();
    const auto likely =
        rowsOf(itemsAt(snapshot.ranking, ranks.mid(0, std::max(above, kMinLikely))), kMaxLikely);
    const auto picks = rowsOf(itemsWith(snapshot.labels, Label::Positive), kMaxPicks);
    Items items;
    for (const std::int64_t i : leastAlike(catalog->index->points, likely, picks, kDiverse)) {
        items << catalog->itemAt(Row(likely[i]));
    }
    return items;
}

} // namespace kindred
