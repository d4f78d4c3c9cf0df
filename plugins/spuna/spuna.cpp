#include "spuna/spuna.h"

#include "compute/networks/layers.h"
#include "compute/training/contrast.h"
#include "compute/training/heads.h"
#include "spuna/distill.h"
#include "spuna/pace.h"

namespace kindred {
namespace spuna {
namespace {

/// Logits per deviation of a score over the pool. It spreads the scores and leaves their order.
constexpr double kSlope = 4;
/// The discriminant's weight in the guided result, beside the distilled network.
constexpr double kGuideWeight = 0.6;
/// From this many positives, a tenth are kept from the network, to rank them honestly.
constexpr std::int64_t kMinToHoldOut = 200;

/// In place of a reason to end, where a person has stopped the run after a finished round.
constexpr std::string_view kInterrupted = "interrupted";

double deviationOf(const Tensor& values)
{
    return std::max(values.std(false).item<double>(), 1e-9);
}

std::vector<float> ranksOf(const Tensor& heldOut, const Tensor& pool)
{
    return toVector(ranksIn(pool.unsqueeze(1), heldOut.unsqueeze(1)));
}

/// What the result is made from: the banks at the end of one round.
struct Banks {
    int round = 0;
    Expansion expansion;
};

class Runner {
public:
    Runner(const Problem& problem, const Options& options, std::stop_token stop)
        : m_problem(&problem), m_contrast(problem.contrast), m_stop(std::move(stop)),
          m_resultStop(problem.resultOnly ? m_stop : std::stop_token()),
          m_guided(options.text("recipe") == "guided"), m_distill(options.text("distill") == "yes"),
          m_k(options.integer("k").value_or(m_guided ? 5 : 10)), m_pace(problem, options),
          m_steering(problem.steering)
    {
        if (const auto rounds = options.integer("rounds")) {
            m_steering.leastStep = m_steering.mostStep =
                std::clamp(*rounds, m_steering.leastStep, m_steering.mostStep);
        }
    }

    void run(const Observer& observer) const
    {
        Banks banks{0, {*m_problem, points(), m_k, m_stop}};
        Step step;
        const auto reason = expand(banks, step, observer);
        banks.expansion.setStop(m_resultStop);
        // A veto made while looking at the last round must hold for the result too.
        if (!reason || !banks.expansion.correct(std::numeric_limits<int>::max())) {
            return;
        }
        if (banks.expansion.negatives().members().empty()) {
            throw std::runtime_error("Vetoes and labels have left one of the two banks empty, so "
                                     "there is nothing to learn from. Clear some, or run further.");
        }
        if (*reason != kInterrupted) {
            step.last = step.index;
        }
        step.joins = banks.expansion.takeJoins();
        step.stop = Stop{banks.round, *reason == kInterrupted ? "user" : *reason};
        step.search = m_problem->search;
        if (m_distill ? distillInto(banks.expansion, step) : keepBanks(banks.expansion, step)) {
            // The paper's recipe keeps its own cut.
            if (m_guided) {
                moveCut(step, m_pace.positiveShare(banks.expansion.sizes()));
            }
            observer(std::move(step));
        }
    }

private:
    /// In the guided recipe, the discriminant's score is one more coordinate. Undefined `rows`
    /// means the pool and then the positives.
    Tensor withGuide(const Tensor& features, const Tensor& rows = {}) const
    {
        const Tensor guide = at::cat({m_contrast->poolScores, m_contrast->positiveScores});
        return m_guided ? at::column_stack({features, rows.defined() ? guide.take(rows) : guide})
                        : features;
    }

    /// Where the banks are searched: the pool, then the positives.
    Tensor points() const
    {
        const Tensor& pool = m_contrast->pool;
        if (m_problem->search == Search::Exact) {
            return withGuide(at::cat({pool, m_contrast->positives}));
        }
        const Tensor sample = enoughRows(pool);
        const Tensor axes = std::get<1>(at::linalg_eigh(scatterOf(sample, sample.mean(0))))
                                .slice(1, -kMainAxes)
                                .contiguous();
        return withGuide(unitRows(at::cat({pool.mm(axes), m_contrast->positives.mm(axes)})));
    }

    /// The positives are their bank's first members.
    Tensor featuresOf(const Bank& bank) const
    {
        const Tensor& pool = m_contrast->pool;
        const Tensor rows = indexTensor(bank.members(), pool);
        const std::int64_t own = std::ranges::count_if(
            bank.members(), [&](std::int64_t row) { return row >= pool.size(0); });
        const Tensor features = pool.index_select(0, rows.remainder(pool.size(0)));
        features.slice(0, 0, own).copy_(m_contrast->positives.slice(0, 0, own));
        return features;
    }

    Tensor pointsOf(const Bank& bank) const
    {
        return withGuide(featuresOf(bank), indexTensor(bank.members(), m_contrast->pool));
    }

    bool playRound(int round, Expansion& expansion) const
    {
        if ((round == 0 && !expansion.start()) || !expansion.correct(round)) {
            return false;
        }
        Tensor likeness = expansion.margins();
        if (round == 0) {
            likeness = m_guided
                           ? m_contrast->poolScores
                           : -expansion.positives().meanDistances().slice(0, 0, likeness.size(0));
        }
        return expansion.grow(likeness, m_pace.next(round, expansion.sizes()), round == 0);
    }

    Step describe(int round, Expansion& expansion) const
    {
        const Tensor margins = expansion.margins();
        const int expected = std::max({m_pace.expectedRounds(), m_steering.leastStep, round});
        return {.index = round,
                .last = std::min(expected, m_steering.mostStep),
                .logits = toVector(kSlope / deviationOf(margins) * margins),
                .heldOutRanks = ranksOf(expansion.heldOutMargins(), margins),
                .joins = expansion.takeJoins(),
                .spectralEntropy = spectralEntropy(featuresOf(expansion.negatives()))};
    }

    std::optional<std::string> interruption() const
    {
        return m_stop.stop_requested() && !m_resultStop.stop_requested()
                   ? std::optional<std::string>(kInterrupted)
                   : std::nullopt;
    }

    /// Leaves `banks` at the round that is kept, and `step` as the last one reported. Returns the
    /// reason for ending, or nothing if there is no round to keep.
    std::optional<std::string> expand(Banks& banks, Step& step, const Observer& observer) const
    {
        for (int round = 0;; ++round) {
            Expansion next = banks.expansion;
            if (!playRound(round, next)) {
                return round > 0 ? interruption() : std::nullopt;
            }
            const auto entropyBefore = step.spectralEntropy;
            step = describe(round, next);
            const bool goOn = observer(step);
            if (!goOn && !interruption()) {
                return std::nullopt;
            }
            if (!m_guided && round > m_steering.leastStep && step.spectralEntropy < entropyBefore) {
                return "entropy";
            }
            banks = {round, std::move(next)};
            if (round >= m_steering.mostStep) {
                return "user";
            }
            if (round >= m_steering.leastStep && m_pace.reached(banks.expansion.sizes())) {
                return "share";
            }
            if (banks.expansion.free() == 0) {
                return "exhausted";
            }
            if (!goOn) {
                return interruption();
            }
        }
    }

    /// The model ends in a linear layer. False if stopped.
    bool distillInto(const Expansion& expansion, Step& step) const
    {
        const Tensor& positives = m_contrast->positives;
        // Drift's guide ranks almost as the result does, and has out-of-fold scores for every
        // image.
        const bool byGuide = m_guided && m_problem->task == Task::Drift;
        const std::int64_t held =
            byGuide || positives.size(0) < kMinToHoldOut ? 0 : positives.size(0) / 10;
        auto network = distill(featuresOf(expansion.positives()).slice(0, held),
                               featuresOf(expansion.negatives()), m_problem->seed, m_resultStop);
        if (!network) {
            return false;
        }
        const Tensor& pool = m_contrast->pool;
        Tensor heldOut = (*network)(positives.slice(0, 0, held));
        if (m_guided) {
            const double own = kSlope * (1 - kGuideWeight) / deviationOf(mapRows(pool, *network));
            const double guide = kSlope * kGuideWeight / deviationOf(pool.mv(m_contrast->weight));
            heldOut = own * heldOut +
                      guide * (m_contrast->positiveScores.slice(0, 0, held) - m_contrast->bias);
            network = network->blended(own, guide * m_contrast->weight);
        }
        const Tensor logits = mapRows(pool, *network);
        step.model = joined(m_contrast->layers, network->layers());
        step.logits = toVector(logits);
        if (byGuide) {
            step.heldOutRanks = ranksOf(m_contrast->positiveScores, m_contrast->poolScores);
        } else if (held > 0) {
            step.heldOutRanks = ranksOf(heldOut, logits);
        }
        return true;
    }

    /// The model is d_N - d_P itself, and carries both banks.
    bool keepBanks(const Expansion& expansion, Step& step) const
    {
        step.model = m_contrast->layers;
        if (m_guided) {
            step.model.push_back(
                {Layer::Kind::Append, 1, toMatrix(m_contrast->weight), toMatrix(m_contrast->bias)});
        }
        const Tensor mean = at::full({m_k}, kSlope / deviationOf(expansion.margins()) / m_k);
        step.model.push_back(distancesLayer(
            {pointsOf(expansion.negatives()), pointsOf(expansion.positives())}, m_k));
        step.model.push_back(linearLayer(at::cat({mean, -mean}), at::zeros({})));
        step.logits = toVector(forward(step.model, *m_problem->pool, m_problem->device));
        return !m_resultStop.stop_requested();
    }

    const Problem* m_problem;
    const Contrast* m_contrast;
    std::stop_token m_stop;
    /// Stops the making of the result from the banks. A run that someone watches finishes that, so
    /// that its rounds are not lost.
    std::stop_token m_resultStop;
    bool m_guided;
    bool m_distill;
    int m_k;
    Pace m_pace;
    Steering m_steering;
};

} // namespace
} // namespace spuna

MethodInfo SPuna::info() const
{
    using Spec = OptionSpec;
    return {
        "spuna",
        "S-PUNA",
        "Grows a bank of pseudo-labels on each side from neighbor to neighbor, then distils "
        "them.",
        {Spec::choice(
             "recipe", {"guided", "paper"},
             "guided follows a discriminant and stops at the estimated share. paper goes by "
             "distance alone and stops when the spectral entropy falls."),
         Spec::integer("k", 1, 100, "Neighbors in each bank. auto is 5, or 10 for paper."),
         Spec::real("seeds", 0.001, 1e7,
                    "α, the seeds on each side: a count, or below 1 a share of the pool. auto is a "
                    "ninth of each bank's target, or 0.025 for paper."),
         Spec::real(
             "step", 0.001, 1e7,
             "β, what each side takes in a round, given as for seeds and with the same auto."),
         Spec::integer("rounds", 0, 1000, "Run this many rounds. auto is the recipe's own stop."),
         Spec::choice("distill", {"yes", "no"},
                      "With no, the score is the difference of the distances to the two banks.")},
        true,
        false,
        false};
}

std::vector<IgnoredOptions> SPuna::ignoredOptions(const Options& options, bool) const
{
    if (options.integer("rounds") == 0) {
        return {{{"step"}, "with rounds=0"}};
    }
    return {};
}

void SPuna::fit(const Problem& problem, const Options& options, const std::stop_token& stop,
                const Observer& observer) const
{
    spuna::Runner(problem, options, stop).run(observer);
}

} // namespace kindred
