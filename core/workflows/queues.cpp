#include "workflows/queues.h"

#include "compute/explore/likeness.h"
#include "workflows/shift.h"

#include <cmath>

namespace kindred {
namespace {

constexpr qsizetype kFewestLikely = 100;
/// These three bound the time, since the window waits for it.
constexpr qsizetype kMostLikely = 600;
constexpr qsizetype kMostPicks = 200;
constexpr std::size_t kDiverse = 100;

/// The ranks that a queue may offer, in order.
QList<qsizetype> openRanks(const Workspace& workspace)
{
    const Runs& runs = workspace.runs();
    // The last place takes the -1 of an image that has no rank.
    std::vector<bool> closed(runs.ranked().size() + 1);
    const auto close = [&](const QString& path) {
        closed[(runs.rankOf(path) + closed.size()) % closed.size()] = true;
    };
    for (const auto& [path, label] : workspace.book().labels().asKeyValueRange()) {
        if (label != Label::Vetoed) {
            close(path);
        }
    }
    std::ranges::for_each(workspace.auditor().held(), close);
    QList<qsizetype> ranks;
    for (qsizetype rank = 0; rank < runs.ranked().size(); ++rank) {
        if (!closed[rank] && workspace.pool().holds(runs.ranked()[rank])) {
            ranks << rank;
        }
    }
    return ranks;
}

QStringList pathsAt(const Runs& runs, const QList<qsizetype>& ranks)
{
    QStringList paths;
    paths.reserve(ranks.size());
    for (const qsizetype rank : ranks) {
        paths << runs.ranked()[rank];
    }
    return paths;
}

} // namespace

QStringList suggestedQueue(const Workspace& workspace, qsizetype group)
{
    const Runs& runs = workspace.runs();
    QList<qsizetype> ranks = openRanks(workspace);
    if (runs.shown() != nullptr && runs.shown()->shift) {
        ranks.removeIf([&, above = runs.aboveThreshold()](qsizetype rank) {
            const RunImage& image = runs.shown()->images[runs.imageAt(rank)];
            return rank >= above || image.picked || (group >= 0 && image.group != group) ||
                   workspace.book().labelOf(image.path) == Label::Reference;
        });
    }
    return pathsAt(runs, ranks);
}

QStringList unsureQueue(const Workspace& workspace)
{
    const Runs& runs = workspace.runs();
    QList<qsizetype> ranks = openRanks(workspace);
    if (ranks.isEmpty()) {
        return {};
    }
    const double cut = std::clamp(logitOf(runs.shown()->threshold), -1e3, 1e3);
    const auto below = std::ranges::lower_bound(ranks, runs.aboveThreshold());
    std::reverse(ranks.begin(), below);
    std::ranges::inplace_merge(ranks, below, {}, [&](qsizetype rank) {
        return std::abs(runs.shown()->logits[runs.imageAt(rank)] - cut);
    });
    return pathsAt(runs, ranks);
}

QStringList diverseQueue(const Workspace& workspace)
{
    const Runs& runs = workspace.runs();
    const Catalog* catalog = workspace.explorer().catalog().get();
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
    const QList<qsizetype> ranks = openRanks(workspace);
    const qsizetype above = std::ranges::lower_bound(ranks, runs.aboveThreshold()) - ranks.begin();
    const auto likely =
        rowsOf(pathsAt(runs, ranks.mid(0, std::max(above, kFewestLikely))), kMostLikely);
    QStringList paths;
    for (const std::int64_t i :
         leastAlike(catalog->index.points, likely, rowsOf(workspace.book().picks(), kMostPicks),
                    kDiverse)) {
        paths << catalog->pathAt(likely[i]);
    }
    return paths;
}

} // namespace kindred
