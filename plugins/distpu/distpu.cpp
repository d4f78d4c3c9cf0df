#include "distpu/distpu.h"

#include "distpu/bags.h"
#include "distpu/endtoend.h"

namespace kindred {

MethodInfo DistPu::info() const
{
    using Spec = OptionSpec;
    std::vector options{
        Spec::choice("recipe", {"anchored", "paper"},
                     "anchored is Kindred's own: on features it starts from similarity, and suits "
                     "few picks. paper is the authors' setting."),
        Spec::real("mu", 0, 10, "Weight of the entropy. auto suits the recipe."),
        Spec::real("nu", 0, 100, "Weight of the mixup loss. auto suits the recipe."),
        Spec::real("gamma", 0, 10, "Weight of the mixed entropy. auto suits the recipe."),
        Spec::real("alpha", 0.05, 100,
                   "Mixup draws from Beta(alpha, alpha). auto suits the recipe."),
        Spec::integer("steps", 1, 100000, "anchored, on features: steps of training. auto is 200."),
        Spec::integer("neighbors", 1, 100,
                      "anchored, on features: neighbors that smooth a score. auto is up to 10."),
        Spec::choice("alignment", {"yes", "no"},
                     "For a network: whether to use the alignment loss, or else the naive one."),
        Spec::integer("warmup", 0, 10000,
                      "paper, or with a network: epochs without mixup, before the other epochs.")};
    std::ranges::copy(scheduleOptions(), std::back_inserter(options));
    return {"distpu",
            "Dist-PU",
            "Learns a classifier whose share of positives in the pool matches the prior.",
            options,
            true,
            true};
}

std::vector<IgnoredOptions> DistPu::ignoredOptions(const Options& options, bool trainsNetwork) const
{
    std::vector<IgnoredOptions> ignored;
    if (trainsNetwork) {
        ignored.push_back({{"steps", "neighbors"}, "with a network"});
    } else if (options.text("recipe") == "paper") {
        ignored.push_back({{"steps", "neighbors"}, "with recipe=paper"});
    } else {
        ignored.push_back({{"epochs", "warmup"}, "unless you set recipe=paper or train a network"});
    }
    if (!trainsNetwork) {
        ignored.push_back({{"noise", "holdout", "alignment"}, "unless you train a network"});
    }
    if (options.real("nu") == 0 && options.real("gamma") == 0) {
        ignored.push_back({{"alpha"}, "while nu and gamma are 0"});
    }
    return ignored;
}

void DistPu::fit(const Problem& problem, const Options& options, const std::stop_token& stop,
                 const Observer& observer) const
{
    if (problem.network != nullptr) {
        distpu::fitNetwork(problem, options, stop, observer);
    } else if (options.text("recipe") == "paper") {
        distpu::fitPaper(problem, options, stop, observer);
    } else {
        distpu::fitAnchored(problem, options, stop, observer);
    }
}

bool DistPu::learnsFromBags(const Options& options) const
{
    return options.text("recipe") != "paper";
}

Matrix DistPu::fitBags(const BagProblem& problem, const Options& options) const
{
    return toMatrix(distpu::fitBags(problem, options));
}

double DistPu::passes(const Problem& problem, const Options& options) const
{
    return distpu::networkCourse(problem, options).passes();
}

} // namespace kindred
