#include "compute/training/findcut.h"

#include "compute/priors/finding.h"
#include "compute/training/stepscale.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

void addPicks(const Picks& picks, const Step& step, CutEvidence& evidence)
{
    const std::vector<float> weights = weightsWithinGroups(picks.groups, picks.fair);
    const std::vector<float> amongAll = weightsWithinGroups(picks.groups, picks.features.rows);
    for (std::int64_t pick = 0; pick < std::min(picks.features.rows, std::ssize(step.heldOutRanks));
         ++pick) {
        if (pick < picks.fair) {
            evidence.picks.push_back({step.heldOutRanks[pick], weights[pick]});
        } else {
            evidence.wanted.push_back({step.heldOutRanks[pick], 1, amongAll[pick] < 1});
        }
    }
}

void addNegatives(const TrainingInput& input, const Picks& picks, const Step& step,
                  CutEvidence& evidence)
{
    std::vector<std::int64_t> rows;
    for (const Correction& correction : input.steering.corrections) {
        if (correction.label == Label::Negative && correction.fromStep <= step.index) {
            rows.push_back(correction.row);
        }
    }
    const bool heldOut = std::ssize(step.heldOutRanks) == picks.features.rows + std::ssize(rows);
    std::vector<float> descending;
    if (!heldOut) {
        descending.assign(evidence.logits.begin(), evidence.logits.end());
        std::ranges::sort(descending, std::greater());
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto above =
            std::ranges::lower_bound(descending, step.logits[rows[i]], std::greater()) -
            descending.begin();
        const double rank =
            heldOut ? step.heldOutRanks[picks.features.rows + i]
                    : (static_cast<double>(above) + 0.5) / static_cast<double>(descending.size());
        (input.steeredRows.contains(rows[i]) ? evidence.unwanted : evidence.rejects)
            .push_back({rank});
    }
}

/// Lowers the scores until no image but a pick reaches 0.5.
void predictNothing(const Picks& picks, Cut::Finding finding, std::int64_t answers,
                    Trained& trained)
{
    std::vector<float> others = trained.step.logits;
    for (const auto& [row, pick] : picks.inPool) {
        others[row] = -INFINITY;
    }
    lowerBelowHalf(trained.step, std::ranges::max(others));
    const double known =
        static_cast<double>(picks.inPool.size()) / static_cast<double>(others.size());
    trained.prior = {known, known, finding == Cut::Finding::Absent ? trained.prior.high : 1,
                     Prior::Source::Estimated};
    // One wanted image among the best would prove the finding wrong, so the questions are about
    // those.
    trained.cut = Cut{.finding = finding, .answers = answers, .questions = {0, 0, 0, 0}};
}

} // namespace

void settleCut(const TrainingInput& input, const FeatureSpace* space, const Picks& picks,
               Trained& trained)
{
    const Step& step = trained.step;
    const bool holdsOut = std::ssize(step.heldOutRanks) >= picks.features.rows ||
                          picks.features.rows < kMinPicksToHoldOut;
    if (input.prior || input.network || !holdsOut || !cutsAt(step, trained.prior.value)) {
        return;
    }
    CutEvidence evidence{.logits = std::span(step.logits).first(trained.learnedFrom),
                         .sample = input.sample,
                         .known = std::ssize(picks.inPool)};
    addPicks(picks, step, evidence);
    addNegatives(input, picks, step, evidence);
    const bool picksSpeak = picks.canHoldOut(picks.fair);
    // A person who has confirmed a suggestion has seen that there is something to find.
    if (picksSpeak && input.steered.empty() && input.sample.hits == 0) {
        if (const auto finding = findingOf(input, *space, picks, step.heldOutRanks);
            finding != Cut::Finding::Found) {
            predictNothing(picks, finding, std::ssize(evidence.unwanted), trained);
            return;
        }
    }
    const CutEstimate estimate = estimateCut(evidence);
    trained.cut = estimate.cut;
    if (!picksSpeak && estimate.cut.answers == 0) {
        // The assumed prior and its cut stay, and the questions are the way on.
        trained.cut->roc.reset();
        return;
    }
    if (estimate.cut.answers == 0 && !beatChance(std::span(step.heldOutRanks).first(picks.fair))) {
        // The curve would come from the estimate's assumptions alone.
        trained.cut->roc.reset();
    }
    rescale(trained.step, estimate.slope, estimate.intercept);
    trained.prior = estimate.prior;
    trained.threshold = estimate.threshold;
}

} // namespace kindred
