#include "results/ranking.h"

#include "base/log.h"
#include "results/predictions.h"

namespace kindred {

Ranking Ranking::of(Run run)
{
    assertThat(run.logits.size() == run.images.size(), "a run has a logit for each image");
    Ranking result{std::move(run)};
    const Run& own = result.run;
    for (const ImageIndex image : ranking(own)) {
        if (own.images[image].problem.isEmpty()) {
            result.ranks.insert(own.images[image].item, result.items.nextIndex());
            result.items << own.images[image].item;
            result.scores << scoreOf(own.logits[image]);
            result.images << image;
        }
    }
    return result;
}

qsizetype Ranking::aboveThreshold() const
{
    return std::ranges::upper_bound(scores, run.threshold, std::greater()) - scores.begin();
}

} // namespace kindred
