#include "distpu/recipes.h"

#include "compute/neighbors/neighbors.h"
#include "compute/training/adam.h"
#include "compute/training/answers.h"
#include "compute/training/heads.h"
#include "compute/training/sampler.h"
#include "distpu/negatives.h"
#include "distpu/objective.h"

#include <algorithm>
#include <cmath>

namespace kindred::distpu {
namespace {

/// Logits per deviation of the anchor's score.
constexpr double kAnchorSlope = 4;
constexpr std::int64_t kPicksInBatch = 32;
constexpr std::int64_t kProvisionalInBatch = 16;
constexpr double kBiasRate = 2e-2;
constexpr double kRefitRidge = 0.01;
/// The most weight that the answers' own regression gets in the result.
constexpr double kAnswersWeight = 0.7;
constexpr int kReports = 20;

/// Too high a prior harms the ranking more than too low a one. So an estimate from n picks is
/// lowered by n / (n + 4), and any prior that was not given by the negatives that the anchor puts
/// within it. The final cut is at the prior itself.
double priorToTrainWith(const Problem& problem)
{
    const std::int64_t picks = problem.positives->rows;
    const auto n = static_cast<double>(picks);
    const double prior =
        problem.prior.value * (problem.prior.source == Prior::Source::Estimated ? n / (n + 4) : 1);
    if (problem.task == Task::Drift || problem.prior.source == Prior::Source::Given) {
        return prior;
    }
    const FeatureSpace& space = *problem.space;
    const Tensor negatives = Answers(problem.steering, space.pool()).negatives();
    if (negatives.size(0) == 0) {
        return prior;
    }
    const Heads anchor =
        cutAtPrior(space, anchorDirections(space, space.pool().new_ones({picks, 1})), prior);
    const Tensor rejected = anchor.logits(negatives).gt(0);
    return disputedPrior(prior, picks, rejected.sum().item<std::int64_t>(), problem.pool->rows());
}

/// The anchor, its trained correction, and how batches are drawn.
class AnchoredHeads {
public:
    AnchoredHeads(const Problem& problem, double trainingPrior, Tensor neighbors,
                  std::int64_t halfOfPositives)
        : m_task(problem.task), m_space(problem.space), m_prior(problem.prior.value),
          m_neighbors(std::move(neighbors)), m_learns(learnsFrom(problem)),
          m_anchor(cutAtPrior(*m_space, kAnchorSlope * anchorDirections(*m_space, m_learns),
                              trainingPrior)),
          m_answers(problem.steering, m_space->pool()), m_halfOfPositives(halfOfPositives),
          m_correction{at::zeros_like(m_anchor.weight).requires_grad_(),
                       at::zeros_like(m_anchor.bias).requires_grad_()}
    {
        chooseProvisional();
    }

    const Answers& answersAt(int step)
    {
        if (m_answers.advanceTo(step)) {
            chooseProvisional();
        }
        return m_answers;
    }

    const Heads& correction() const { return m_correction; }

    Heads heads() const
    {
        return {m_anchor.weight + std::sqrt(m_anchor.weight.size(0)) * m_correction.weight,
                m_anchor.bias + m_correction.bias};
    }

    /// Picks, then each head's own provisional positives, then `count` of the pool.
    Batch batch(const Heads& now, Sampler& sampler, std::int64_t count) const
    {
        const Tensor& pool = m_space->pool();
        const Tensor picks = sampler.indices(m_learns.size(0), kPicksInBatch);
        const Tensor provisional = m_provisional.index_select(
            0, sampler.indices(m_provisional.size(0), kProvisionalInBatch));
        const Tensor& rows = m_answers.unlabeled();
        const Tensor sample = count < rows.size(0)
                                  ? rows.index_select(0, sampler.indices(rows.size(0), count))
                                  : rows;
        const Tensor logits = at::cat({now.logits(m_space->positives(), picks),
                                       now.logits(pool, provisional.flatten())
                                           .unflatten(0, provisional.sizes())
                                           .diagonal(0, 1, 2),
                                       now.logits(pool, sample)});
        const Tensor unlabeled = at::arange(logits.size(0), pool.options())
                                     .ge(kPicksInBatch + kProvisionalInBatch)
                                     .to(at::kFloat)
                                     .unsqueeze(1);
        const Tensor positive = (1 - unlabeled).expand_as(logits).clone();
        positive.slice(0, 0, kPicksInBatch).copy_(m_learns.index_select(0, picks));
        return {logits, positive, unlabeled};
    }

    /// Each head's loss on a batch of answers, of which it learns nothing from those that it leaves
    /// out.
    Tensor lossOnAnswers(const Heads& now, Sampler& sampler) const
    {
        const auto [answered, targets] = m_answers.batch(sampler);
        const Tensor logits = now.logits(answered);
        return answerLoss(
            at::where(learnsAnswers(targets.eq(0), m_learns.size(1)), logits, logits.detach()),
            targets);
    }

    /// The heads as a step, with the held-out ranks of the picks and then of Find's known
    /// negatives.
    Step describe(const Heads& now, Step step) const
    {
        const at::NoGradGuard noGradient;
        step = describeHeads(*m_space, now, m_learns, std::move(step));
        const Tensor negatives = m_answers.negatives();
        if (m_task == Task::Find && m_learns.size(1) > 1 && negatives.size(0) > 0) {
            const Tensor ranks = ranksIn(now.logits(m_space->pool()), now.logits(negatives));
            std::ranges::copy(
                toVector(ranks.masked_select(~learnsNegatives(negatives, m_learns.size(1)))),
                std::back_inserter(step.heldOutRanks));
        }
        return step;
    }

    /// Ridge regression to the mean of the logits and their smoothed form. The result gains from
    /// the neighbors and stays linear, so it needs none of them to score a new image.
    Heads refitted() const
    {
        const at::NoGradGuard noGradient;
        const Tensor& pool = m_space->pool();
        const Heads now = heads();
        const Tensor logits = Heads{withAnswers(now.weight), now.bias}.logits(pool);
        const Tensor target = (logits + smoothed(logits, m_neighbors)) / 2;
        const Tensor covariance = sumOfRows(pool, target - target.mean(0)) / pool.size(0);
        return cutAtPrior(*m_space, m_space->whiten(covariance, kRefitRidge), m_prior);
    }

private:
    /// Blends in the answers' regression, by more as the negatives grow, and keeps the scale.
    Tensor withAnswers(const Tensor& directions) const
    {
        const Tensor negatives = m_answers.negatives();
        if (m_task == Task::Drift || negatives.size(0) == 0) {
            return directions;
        }
        const auto count = static_cast<double>(negatives.size(0));
        const Tensor blend =
            at::lerp(m_space->atUnitDeviation(directions),
                     m_space->atUnitDeviation(answerDirections(*m_space, m_learns, negatives)),
                     kAnswersWeight * count / (count + 5));
        return m_space->atUnitDeviation(blend) * m_space->deviationAlong(directions);
    }

    void chooseProvisional()
    {
        const Tensor& rows = m_answers.unlabeled();
        const Tensor scores =
            smoothed(m_anchor.logits(m_space->pool()), m_neighbors).index_select(0, rows);
        m_provisional =
            rows.take(std::get<1>(scores.topk(std::min(m_halfOfPositives, rows.size(0)), 0)));
    }

    Task m_task;
    const FeatureSpace* m_space;
    double m_prior;
    Tensor m_neighbors;
    Tensor m_learns;
    Heads m_anchor;
    Answers m_answers;
    std::int64_t m_halfOfPositives;
    /// [count, heads] rows of the pool.
    Tensor m_provisional;
    Heads m_correction;
};

} // namespace

void fitAnchored(const Problem& problem, const Options& options, const std::stop_token& stop,
                 const Observer& observer)
{
    const FeatureSpace& space = *problem.space;
    const std::int64_t size = problem.pool->rows();
    const double prior = priorToTrainWith(problem);
    const auto halfOfPositives =
        std::max<std::int64_t>(1, std::llround(prior * static_cast<double>(size) / 2));
    // Where positives are very few, ten neighbors would mostly be negatives.
    const std::int64_t k =
        options.integer("neighbors").value_or(std::min<std::int64_t>(10, halfOfPositives));
    auto neighbors = space.neighbors(std::min(k, size - 1), stop, problem.search);
    if (!neighbors) {
        return;
    }
    AnchoredHeads model(problem, prior, std::move(neighbors->indices), halfOfPositives);

    const Weights weights{options.real("mu").value_or(0.02), options.real("nu").value_or(5),
                          options.real("gamma").value_or(0.3)};
    const double alpha = options.real("alpha").value_or(2);
    const int batchSize = options.integer("batch").value_or(1024);
    const int usualSteps = options.integer("steps").value_or(200);
    const int steps = problem.steering.lastStep(usualSteps);
    const double decay =
        options.real("decay").value_or(2 / static_cast<double>(problem.positives->rows));
    Adam adam({{model.correction().weight, options.real("lr").value_or(1.5e-3), decay},
               {model.correction().bias, kBiasRate, 0}});
    Sampler sampler(problem.seed, space.pool().device());
    LossLog log;

    const bool quiet = problem.resultOnly && steps > 0;
    if (!quiet && !observer(model.describe(model.heads(), {0, steps}))) {
        return;
    }
    const int reportEvery = std::clamp(usualSteps / kReports, 1, 100);
    for (int step = 1; step <= steps && !stop.stop_requested(); ++step) {
        const Answers& answers = model.answersAt(step);
        const Heads now = model.heads();
        const Batch batch = model.batch(now, sampler, batchSize);
        Terms terms = objective(batch, answers.priorAmongUnlabeled(prior),
                                Mixup{sampler.permutation(batch.logits.size(0)),
                                      sampler.beta(alpha), scores(batch.logits.detach())});
        terms.answers = model.lossOnAnswers(now, sampler);
        adam.descend(terms.total(weights));
        log.add(terms);
        if (step % reportEvery == 0 || step == steps) {
            Step report{
                .index = step, .last = steps, .losses = log.take(), .search = problem.search};
            if (!quiet || step == steps) {
                report = model.describe(step == steps ? model.refitted() : model.heads(), report);
            }
            if (!observer(std::move(report))) {
                return;
            }
        }
    }
}

} // namespace kindred::distpu
