#include "compute/training/driftcut.h"

#include "compute/drift/mixture.h"
#include "compute/training/heads.h"
#include "compute/training/stepscale.h"
#include "compute/try.h"

#include <algorithm>
#include <ranges>

namespace kindred {
namespace {

/// The rows that a person has called shifted, by step `step`.
std::int64_t countMarked(const TrainingInput& input, int step)
{
    return std::ranges::count_if(input.steering.corrections, [step](const Correction& correction) {
        return correction.label == Label::Positive && correction.fromStep <= step;
    });
}

/// A person's marks show that there is a shift, whatever the test says. Its share is then at least
/// theirs, and at least what lies beyond nearly all of the reference.
double shareWithMarks(const TrainingInput& input, const Contrast& contrast, std::int64_t marked)
{
    const Tensor beyond =
        contrast.poolScores.lt(contrast.positiveScores.quantile(input.falseFlags));
    return static_cast<double>(std::max(marked, beyond.sum().item<std::int64_t>())) /
           static_cast<double>(input.pool.rows());
}

/// In a small pool, the share is too rough to cut at: each image too many is a sound one that is
/// flagged. So the cut rises until the model adds to the flags for oddness only as many images as
/// are likely shifted among the rest.
void keepLikelyFlags(std::span<const float> oddLogits, const Contrast& contrast, Step& step)
{
    const std::vector<float> outOfFold = toVector(contrast.poolScores);
    std::vector<float> scores;
    std::vector<float> logits;
    for (const auto [odd, score, logit] : std::views::zip(oddLogits, outOfFold, step.logits)) {
        if (odd < 0) {
            scores.push_back(score);
            logits.push_back(logit);
        }
    }
    const std::int64_t likely = fitMixture(toVector(contrast.positiveScores), scores).likely;
    if (likely < std::ssize(logits)) {
        std::ranges::nth_element(logits, logits.begin() + likely, std::greater());
        lowerBelowHalf(step, logits[likely]);
    }
}

} // namespace

Result<Comparison> settleDrift(const TrainingInput& input, const std::stop_token& stop,
                               Trained& trained)
{
    const GroupedFeatures pool{input.pool, input.poolGroups};
    const GroupedFeatures reference{input.positives, input.positiveGroups};
    const Verdict& verdict = input.screening->verdict;
    // Later marks must leave the earlier steps as they were.
    std::vector<Correction> marks = input.steering.corrections;
    std::erase_if(marks, [](const Correction& mark) { return mark.fromStep > 0; });
    TRY_ASSIGN(const Comparison& comparison, compare(pool, reference, marks, input.device, stop));
    trained.verdict = withShare(verdict, comparison.share);
    Prior share = verdict.drift() ? trained.verdict->share : comparison.share;
    if (const std::int64_t marked = countMarked(input, 0); marked > 0) {
        share.value = std::max(trained.verdict->share.value,
                               shareWithMarks(input, comparison.contrast, marked));
        share.low = std::min(share.low, share.value);
        share.high = std::max(share.high, share.value);
    }
    trained.prior = input.prior ? Prior::given(*input.prior) : share;
    return comparison;
}

void cutDrift(const TrainingInput& input, const Comparison& comparison, Trained& trained)
{
    Step& step = trained.step;
    const std::int64_t marked = countMarked(input, step.index);
    const bool drift = trained.verdict->drift();
    if (!drift && marked == 0) {
        // The method had only noise to learn, so a pool on one side is the right answer.
        if (trained.ending == Ending::Collapsed) {
            trained.ending = Ending::Finished;
        }
        lowerBelowHalf(step, std::ranges::max(step.logits));
    } else if (!drift) {
        moveCut(step, input.prior.value_or(shareWithMarks(input, comparison.contrast, marked)));
    } else if (marked == 0 && !input.prior && !input.network && cutsAt(step, trained.prior.value) &&
               suitsMixture(input.positives.rows(), input.pool.rows())) {
        keepLikelyFlags(input.screening->logits, comparison.contrast, step);
    }
}

} // namespace kindred
