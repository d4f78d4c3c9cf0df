#include "rivals/rivals.h"

#include "compute/methods/optionrules.h"
#include "compute/training/trainingplan.h"
#include "rivals/lagam.h"
#include "rivals/risks.h"
#include "rivals/selfpu.h"
#include "rivals/staged.h"
#include "rivals/vpu.h"

namespace kindred {
namespace {

using namespace rivals;
using Teach = std::function<void(Trainer&, const Options&)>;

struct Recipe {
    std::string name;
    std::string title;
    std::string help;
    Teach runStages;
    /// As in `TrainingPlan`.
    int stages = 1;
    double passesPerEpoch = 1;
    std::vector<OptionSpec> options{};
    /// The usual hidden units of a head.
    int hidden = 0;
};

class Rival : public Method, public OptionRules {
public:
    explicit Rival(Recipe recipe) : m_recipe(std::move(recipe)) {}

    MethodInfo info() const override
    {
        std::vector<OptionSpec> options = m_recipe.options;
        options.push_back(OptionSpec::integer(
            "hidden", 0, 4096,
            std::format("On features: units of a hidden layer, or 0 for none. auto is {}.",
                        m_recipe.hidden)));
        std::ranges::copy(scheduleOptions(), std::back_inserter(options));
        return {m_recipe.name, m_recipe.title, m_recipe.help, options, true, true};
    }

    std::vector<IgnoredOptions> ignoredOptions(const Options&, bool trainsNetwork) const override
    {
        return {trainsNetwork ? IgnoredOptions{{"hidden"}, "with a network"}
                              : IgnoredOptions{{"holdout"}, "unless you train a network"}};
    }

    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override
    {
        runPlan(courseFor(problem, options), problem, stop, observer);
    }

    double passes(const Problem& problem, const Options& options) const override
    {
        return courseFor(problem, options).passes();
    }

private:
    TrainingPlan courseFor(const Problem& problem, const Options& options) const
    {
        Schedule schedule = scheduleFor(problem, options);
        schedule.hidden = options.integer("hidden").value_or(m_recipe.hidden);
        return {schedule, [&](Trainer& trainer) { m_recipe.runStages(trainer, options); },
                m_recipe.stages, m_recipe.passesPerEpoch};
    }

    Recipe m_recipe;
};

/// One stage, on the objective that `make` returns.
template <typename Make>
Teach single(const Make& make)
{
    return [make](Trainer& trainer, const Options& options) {
        auto objective = make(trainer, options);
        trainer.train(objective);
    };
}

Teach plain(const Formula& formula)
{
    return single([formula](const Trainer&, const Options&) { return Plain(formula); });
}

at::Device deviceOf(const Trainer& trainer)
{
    return torchDevice(trainer.problem().device);
}

Plain setAwareFor(const Trainer&, const Options& options)
{
    return Plain([size = options.integer("set").value_or(16)](const Tensor& p, const Tensor& u,
                                                              double prior) {
        return setAware(p, u, prior, size);
    });
}

Lagam lagamFor(const Trainer& trainer, const Options& options)
{
    return {trainer.inP().to(deviceOf(trainer), at::kFloat),
            options.real("contrast").value_or(0.1)};
}

std::vector<Recipe> recipes()
{
    using Spec = OptionSpec;
    return {
        {"naive", "Naive", "Takes the whole pool for negative.", plain(naive)},
        {"upu", "uPU", "Descends on an unbiased estimate of the risk.", plain(upu)},
        {"nnpu", "nnPU", "Is uPU, but turns back when the negatives' risk falls below 0.",
         plain(nnpu)},
        {"apu", "aPU", "Is uPU, with the absolute value of the negatives' risk.", plain(apu)},
        {"imbpu", "ImbPU", "Is nnPU, with both classes weighted alike.", plain(imbpu)},
        {"pusb", "PUSB", "Is nnPU with the logistic loss, cut at the prior.",
         single([](const Trainer&, const Options&) { return Pusb(); })},
        {"rankpruning", "Rank Pruning",
         "Drops the likeliest positives from the pool, and trains again. It needs no prior.",
         [](Trainer& trainer, const Options&) { teachRankPruning(trainer); }, 4, 2.8},
        {"pubn", "PUbN", "Trains a second model on the negatives that nnPU is surest of.",
         [](Trainer& trainer, const Options&) { teachPubn(trainer); }, 2, 2},
        {"vpu",
         "VPU",
         "Descends on a variational bound. It needs no prior.",
         single([](const Trainer&, const Options& options) {
             return Vpu(options.real("c").value_or(0.1));
         }),
         1,
         1.8,
         {Spec::real("c", 0, 100, "Weight of the mixup term. auto is 0.1.")}},
        {"selfpu", "Self-PU", "Has two nnPU students come to trust their surest images.",
         single([](const Trainer& trainer, const Options&) {
             return SelfPu(trainer.anotherNetwork());
         }),
         1, 2.8},
        {"dcpu", "DC-PU", "Is nnPU with a moving floor, and holds both classes' errors alike.",
         single([](const Trainer& trainer, const Options&) { return DcPu(deviceOf(trainer)); })},
        {"setaware",
         "Set-aware",
         "Pulls the mean score of small random sets of the pool to the prior.",
         single(setAwareFor),
         1,
         1,
         {Spec::integer("set", 1, 65536, "Images in a set. auto is 16.")}},
        {"lagam",
         "LaGAM",
         "Learns groups by contrast, and moves the pool's labels by a look-ahead.",
         single(lagamFor),
         1,
         3,
         {Spec::real("contrast", 0, 100, "Weight of the contrastive terms. auto is 0.1.")},
         128}};
}

} // namespace

std::vector<std::shared_ptr<const Method>> rivalMethods()
{
    std::vector<std::shared_ptr<const Method>> methods;
    for (const Recipe& recipe : recipes()) {
        methods.push_back(std::make_shared<Rival>(recipe));
    }
    return methods;
}

} // namespace kindred
