#include "distpu/endtoend.h"

#include "compute/training/heads.h"

namespace kindred::distpu {
namespace {

/// A network learns fewer positives than this by heart, and then scores their like too low.
constexpr std::int64_t kEnoughForItsOwnCut = 400;

/// Nothing better than the authors' setting has been measured for the two large networks.
bool takesPublishedSetting(NetworkKind kind, const Options& options)
{
    return options.text("recipe") == "paper" || kind == NetworkKind::Cnn ||
           kind == NetworkKind::Resnet50;
}

bool mixes(const Setting& setting)
{
    return setting.weights.nu > 0 || setting.weights.gamma > 0;
}

/// Kindred's own setting. The warm-up takes the first sixth of the schedule's usual epochs.
Setting ownSetting(const Options& options, const Schedule& schedule, bool tuned)
{
    const bool given = options.integer("epochs").has_value();
    const int warmUp = options.integer("warmup").value_or(tuned ? 0 : (schedule.epochs() + 3) / 6);
    return {warmUp,
            given ? schedule.epochs() : std::max(1, schedule.epochs() - warmUp),
            {options.real("mu").value_or(0.002), options.real("nu").value_or(3),
             options.real("gamma").value_or(0.3)},
            options.real("alpha").value_or(1)};
}

} // namespace

NetworkObjective::NetworkObjective(const Setting& setting, bool aligned, Tensor lastScores)
    : m_setting(setting), m_aligned(aligned), m_lastScores(std::move(lastScores))
{
}

Loss NetworkObjective::loss(const Minibatch& batch, const Network& network, Sampler& sampler)
{
    const Tensor f = batch.ofBoth(batch.pass.logits);
    const Tensor rows = batch.ofBoth(batch.rows);
    const Tensor now = scores(f.detach());
    std::optional<Mixup> mixup;
    if (batch.epoch >= m_setting.warmUp && mixes(m_setting)) {
        mixup = {sampler.permutation(f.size(0)), sampler.beta(m_setting.alpha),
                 (m_setting.published ? m_lastScores.take(rows) : now).unsqueeze(1)};
        mixup->logits =
            network.logitsFromStem(mixup->mixed(batch.ofBoth(batch.pass.stem))).unsqueeze(1);
    }
    m_lastScores.index_copy_(0, rows, now);

    const Tensor positive =
        at::arange(f.size(0), f.device()).lt(batch.positives).to(f.dtype()).unsqueeze(1);
    Terms terms = objective({f.unsqueeze(1), positive, 1 - positive}, batch.prior, mixup);
    if (!m_aligned) {
        terms.alignment = twoClassLoss(batch.ofP(f), batch.ofU(f)).view(1);
    }
    return {terms.total(m_setting.weightsAt(batch.epoch)),
            {{m_aligned ? "alignment" : "naive", terms.alignment[0]},
             {"entropy", terms.entropy[0]},
             {"mixup", terms.mixup[0]},
             {"mixed entropy", terms.mixedEntropy[0]}}};
}

TrainingPlan networkCourse(const Problem& problem, const Options& options)
{
    const NetworkKind kind = problem.network->kind;
    Schedule schedule = scheduleFor(problem, options);
    const bool published = takesPublishedSetting(kind, options);
    const Setting setting = published ? paperSetting(options)
                                      : ownSetting(options, schedule, kind == NetworkKind::Tuned);
    if (published) {
        schedule.phases = paperPhases(setting, options);
        schedule.leastPositives = 1;
        schedule.noise = options.real("noise").value_or(0);
        schedule.averaged = false;
        schedule.asPublished = options.text("recipe") == "paper";
    } else {
        schedule.phases.front().epochs = setting.warmUp + setting.epochs;
    }
    // The mlp's first layer is half its work, and mixed images skip that.
    const double mixedPass = kind == NetworkKind::Mlp ? 0.6 : 1;
    return {schedule,
            [setting, aligned = options.text("alignment") == "yes"](Trainer& trainer) {
                NetworkObjective objective(setting, aligned, trainer.perImage(0.5));
                trainer.train(objective);
            },
            1, 1 + (mixes(setting) ? mixedPass * setting.epochs / schedule.epochs() : 0)};
}

void fitNetwork(const Problem& problem, const Options& options, const std::stop_token& stop,
                const Observer& observer)
{
    const bool cut = problem.positives->rows < kEnoughForItsOwnCut &&
                     !takesPublishedSetting(problem.network->kind, options);
    runPlan(networkCourse(problem, options), problem, stop, [&](Step step) {
        if (cut && !step.model.empty()) {
            moveCut(step, problem.prior.value);
        }
        return observer(std::move(step));
    });
}

} // namespace kindred::distpu
