#include "distpu/recipes.h"

#include "compute/training/adam.h"
#include "compute/training/answers.h"
#include "compute/training/heads.h"
#include "compute/training/sampler.h"
#include "distpu/objective.h"

#include <cmath>
#include <numbers>

namespace kindred::distpu {
namespace {

/// One linear layer that passes over the picks and the pool, shuffled together.
class PaperTrainer {
public:
    PaperTrainer(const Problem& problem, const Options& options)
        : m_prior(problem.prior.value), m_alpha(paperSetting(options).alpha),
          m_batchSize(options.integer("batch").value_or(256)),
          m_scale(std::sqrt(problem.pool->cols())),
          m_sampler(problem.seed, problem.space->pool().device()), m_learns(learnsFrom(problem)),
          m_features(at::cat({problem.space->positives(), problem.space->pool()})),
          m_positive(at::constant_pad_nd(m_learns, {0, 0, 0, problem.pool->rows()})),
          m_unlabeled(1 - m_positive.slice(1, 0, 1)),
          m_answers(problem.steering, problem.space->pool())
    {
        const Tensor kaiming =
            m_sampler.normal({problem.pool->cols(), 1}, std::numbers::sqrt2 / m_scale);
        m_layer = {kaiming.repeat({1, m_learns.size(1)}).requires_grad_(),
                   kaiming.new_zeros(m_learns.size(1)).requires_grad_()};
        m_targets = scores(heads().logits(m_features).detach());
    }

    const Heads& layer() const { return m_layer; }
    const Tensor& learns() const { return m_learns; }
    /// The layer sees features at a variance of about 1 each.
    Heads heads() const { return {m_scale * m_layer.weight, m_layer.bias}; }

    /// False if stopped.
    bool runEpoch(int epoch, Adam& adam, const Weights& weights, bool mix, LossLog& log,
                  const std::stop_token& stop)
    {
        m_answers.advanceTo(epoch);
        const std::int64_t picks = m_learns.size(0);
        const Tensor all = at::cat(
            {at::arange(picks, m_answers.unlabeled().options()), m_answers.unlabeled() + picks});
        for (const Tensor& rows : all.take(m_sampler.permutation(all.size(0))).split(m_batchSize)) {
            if (stop.stop_requested()) {
                return false;
            }
            const Batch batch{heads().logits(m_features, rows), m_positive.index_select(0, rows),
                              m_unlabeled.index_select(0, rows)};
            std::optional<Mixup> mixup;
            if (mix) {
                mixup = {m_sampler.permutation(rows.size(0)), m_sampler.beta(m_alpha),
                         m_targets.index_select(0, rows)};
            }
            Terms terms = objective(batch, m_answers.priorAmongUnlabeled(m_prior), mixup);
            const auto [answered, targets] = m_answers.batch(m_sampler);
            terms.answers = answerLoss(heads().logits(answered), targets);
            adam.descend(terms.total(weights));
            log.add(terms);
            m_targets.index_copy_(0, rows, scores(batch.logits.detach()));
        }
        return true;
    }

private:
    double m_prior;
    double m_alpha;
    int m_batchSize;
    double m_scale;
    Sampler m_sampler;
    Tensor m_learns;
    Tensor m_features;
    Tensor m_positive;
    Tensor m_unlabeled;
    Answers m_answers;
    Heads m_layer;
    /// Each image's score at its last visit.
    Tensor m_targets;
};

} // namespace

Weights Setting::weightsAt(int epoch) const
{
    const double progress = std::min(1.0, 1.0 * (epoch - warmUp) / epochs);
    const double rise = epoch < warmUp ? 0.5 : 1 - std::cos(std::numbers::pi / 2 * progress);
    return {weights.mu * (published ? rise : 1), weights.nu, weights.gamma};
}

Setting paperSetting(const Options& options)
{
    return {options.integer("warmup").value_or(60),
            options.integer("epochs").value_or(60),
            {options.real("mu").value_or(0.004), options.real("nu").value_or(5),
             options.real("gamma").value_or(0.04)},
            options.real("alpha").value_or(6),
            true};
}

std::vector<Phase> paperPhases(const Setting& setting, const Options& options)
{
    const double rate = options.real("lr").value_or(5e-4);
    const double decay = options.real("decay").value_or(5e-3);
    return {{setting.warmUp, rate, 0, decay}, {setting.epochs, 0.1 * rate, 0.07 * rate, decay / 5}};
}

void fitPaper(const Problem& problem, const Options& options, const std::stop_token& stop,
              const Observer& observer)
{
    const Setting setting = paperSetting(options);
    const std::vector<Phase> phases = paperPhases(setting, options);
    PaperTrainer trainer(problem, options);
    LossLog log;
    const int last = std::max(1, problem.steering.lastStep(setting.warmUp + setting.epochs));
    int done = 0;
    for (const Phase& phase : phases) {
        const bool mixup = &phase == &phases.back();
        Adam adam({{trainer.layer().weight, phase.firstRate, phase.weightDecay},
                   {trainer.layer().bias, phase.firstRate, phase.weightDecay}});
        for (int epoch = 0; done < last && (mixup || epoch < phase.epochs); ++epoch) {
            adam.setRate(phase.rateAt(std::min(1.0, static_cast<double>(epoch) / phase.epochs)));
            const Weights weights = setting.weightsAt(done++);
            if (!trainer.runEpoch(done, adam, weights, mixup, log, stop) ||
                !observer(describeHeads(*problem.space, trainer.heads(), trainer.learns(),
                                        {done, last, log.take()}))) {
                return;
            }
        }
    }
}

} // namespace kindred::distpu
