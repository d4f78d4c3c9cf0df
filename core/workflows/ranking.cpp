#include "workflows/ranking.h"

#include "export/scores.h"

namespace kindred {

Ranking Ranking::of(Run run)
{
    Ranking result{std::move(run)};
    result.ranks.reserve(result.run.images.size());
    for (const qsizetype index : ranking(result.run)) {
        if (const RunImage& image = result.run.images.at(index); image.problem.isEmpty()) {
            result.ranks.insert(image.path, result.paths.size());
            result.paths << image.path;
            result.images << index;
            result.scores << scoreOf(result.run.logits.at(index));
        }
    }
    return result;
}

qsizetype Ranking::aboveThreshold() const
{
    return std::ranges::upper_bound(scores, run.threshold, std::greater()) - scores.begin();
}

} // namespace kindred
