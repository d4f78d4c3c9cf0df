#include "session/queues.h"

#include "compute/explore/likeness.h"
#include "compute/metrics/metrics.h"
#include "platform/paths.h"
#include "project/reference.h"
#include "results/slices.h"
#include "session/gather.h"

namespace kindred {
namespace {

constexpr qsizetype kMinLikely = 100;
/// These three bound the time, since the window waits for it.
constexpr qsizetype kMaxLikely = 600;
constexpr qsizetype kMaxPicks = 200;
constexpr std::size_t kDiverse = 100;

/// The ranks that a queue may offer, in order.
QList<qsizetype> openRanks(const GallerySnapshot& snapshot)
{
    const Ranking& ranking = snapshot.ranking;
    // The last place takes the -1 of an image that has no rank.
    std::vector<bool> closed(ranking.paths.size() + 1);
    for (const auto& [path, label] : snapshot.labels.asKeyValueRange()) {
        if (label != Label::Vetoed) {
            closed[(ranking.ranks.value(path, -1) + closed.size()) % closed.size()] = true;
        }
    }

    // The run's own order is that of memory, so this goes far faster than by rank.
    std::vector<bool> inPool;
    for (const RunImage& image : ranking.run.images) {
        inPool.push_back(isInsideAny(image.path, snapshot.roots));
    }
    QList<qsizetype> ranks;
    for (qsizetype rank = 0; rank < ranking.paths.size(); ++rank) {
        if (!closed[rank] && inPool[ranking.images[rank]]) {
            ranks << rank;
        }
    }
    return ranks;
}

} // namespace

QStringList suggestedQueue(const GallerySnapshot& snapshot, qsizetype group)
{
    const Ranking& ranking = snapshot.ranking;
    QList<qsizetype> ranks = openRanks(snapshot);
    if (snapshot.task == Task::Drift) {
        ranks.removeIf([&, above = ranking.aboveThreshold()](qsizetype rank) {
            const RunImage& image = ranking.run.images[ranking.images[rank]];
            return rank >= above || image.picked || (group >= 0 && image.shiftGroup != group) ||
                   labelIn(snapshot.labels, snapshot.referenceFolders, image.path) ==
                       Label::Reference;
        });
        // Where the whole pool has shifted a little, the method's scores would bury the defects.
        std::ranges::stable_partition(
            ranks, [&](qsizetype rank) { return ranking.run.isOdd(ranking.images[rank]); });
    }
    return gathered(ranking.paths, ranks);
}

QStringList unsureQueue(const GallerySnapshot& snapshot)
{
    const Ranking& ranking = snapshot.ranking;
    QList<qsizetype> ranks = openRanks(snapshot);
    const double cut = std::clamp(logitOf(ranking.run.threshold), -1e3, 1e3);
    const auto below = std::ranges::lower_bound(ranks, ranking.aboveThreshold());
    std::reverse(ranks.begin(), below);
    std::ranges::inplace_merge(ranks, below, {}, [&](qsizetype rank) {
        return std::abs(ranking.run.logits[ranking.images[rank]] - cut);
    });
    return gathered(ranking.paths, ranks);
}

QStringList cutQuestions(const Ranking& ranking, const Labels& labels)
{
    // So many ranks either way are searched for an image of a group that has not been asked about.
    constexpr qsizetype kReach = 3;
    const qsizetype size = ranking.paths.size();
    const auto groupAt = [&](qsizetype rank) {
        return ranking.run.images[ranking.images[rank]].group;
    };
    QStringList chosen;
    QStringList groups;
    for (const double share :
         ranking.run.cut ? ranking.run.cut->questions : std::vector<double>()) {
        const auto centre =
            static_cast<qsizetype>(std::clamp(share, 0.0, 1.0) * static_cast<double>(size));
        for (qsizetype step = 0; step < 2 * (size + kReach); ++step) {
            // The first steps want a new group, and the rest start again from the centre for any.
            const bool choosy = step <= 2 * kReach;
            const qsizetype away = choosy ? step : step - 2 * kReach - 1;
            const qsizetype rank = centre + (away % 2 == 0 ? away / 2 : -(away + 1) / 2);
            if (rank >= 0 && rank < size && !labels.contains(ranking.paths[rank]) &&
                !chosen.contains(ranking.paths[rank]) &&
                (!choosy || groupAt(rank).isEmpty() || !groups.contains(groupAt(rank)))) {
                chosen << ranking.paths[rank];
                groups << groupAt(rank);
                break;
            }
        }
    }
    return chosen;
}

QStringList diverseQueue(const GallerySnapshot& snapshot)
{
    const Catalog* catalog = snapshot.catalog.get();
    if (catalog == nullptr) {
        return {};
    }
    const auto rowsOf = [catalog](const QStringList& paths, qsizetype most) {
        QList<qsizetype> rows;
        for (const QString& path : paths) {
            rows << catalog->rowOf.value(path, -1);
        }
        rows.removeAll(-1);
        rows = spreadOver(rows, most);
        return std::vector<std::int64_t>(rows.begin(), rows.end());
    };
    const QList<qsizetype> ranks = openRanks(snapshot);
    const qsizetype above =
        std::ranges::lower_bound(ranks, snapshot.ranking.aboveThreshold()) - ranks.begin();
    const auto likely = rowsOf(
        gathered(snapshot.ranking.paths, ranks.mid(0, std::max(above, kMinLikely))), kMaxLikely);
    const auto picks = rowsOf(pathsWith(snapshot.labels, Label::Positive), kMaxPicks);
    QStringList paths;
    for (const std::int64_t i : leastAlike(catalog->index.points, likely, picks, kDiverse)) {
        paths << catalog->pathAt(likely[i]);
    }
    return paths;
}

} // namespace kindred
