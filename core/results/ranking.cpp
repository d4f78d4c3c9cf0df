#include "results/ranking.h"

#include "results/predictions.h"

namespace kindred {

Ranking Ranking::of(Run run)
{
    Ranking result{std::move(run)};
    const Run& own = result.run;
    // The run's own order is that of memory, so the images are visited in it and not by rank.
    std::vector<bool> scored;
    for (const RunImage& image : own.images) {
        scored.push_back(image.problem.isEmpty());
    }
    result.images = ranking(own);
    result.images.removeIf([&](qsizetype index) { return !scored[index]; });
    std::vector<qsizetype> rankOf(own.images.size());
    for (qsizetype rank = 0; rank < result.images.size(); ++rank) {
        rankOf[result.images[rank]] = rank;
    }
    result.paths.resize(result.images.size());
    result.scores.resize(result.images.size());
    result.ranks.reserve(result.images.size());
    for (qsizetype i = 0; i < own.images.size(); ++i) {
        if (scored[i]) {
            result.paths[rankOf[i]] = own.images[i].path;
            result.scores[rankOf[i]] = scoreOf(own.logits[i]);
            result.ranks.insert(own.images[i].path, rankOf[i]);
        }
    }
    return result;
}

qsizetype Ranking::aboveThreshold() const
{
    return std::ranges::upper_bound(scores, run.threshold, std::greater()) - scores.begin();
}

} // namespace kindred
