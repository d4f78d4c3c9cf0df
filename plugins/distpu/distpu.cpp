#include "distpu/distpu.h"

#include "distpu/recipes.h"

namespace kindred {

MethodInfo DistPu::info() const
{
    using Spec = OptionSpec;
    return {
        "distpu",
        "Dist-PU",
        "Learns a classifier whose share of positives in the pool matches the prior.",
        {Spec::choice(
             "recipe", {"anchored", "paper"},
             "anchored starts from similarity and suits few picks. paper is the authors' setting."),
         Spec::real("mu", 0, 10, "Weight of the entropy. auto is 0.02, or 0.004 for paper."),
         Spec::real("nu", 0, 100, "Weight of the mixup loss. auto is 5."),
         Spec::real("gamma", 0, 10, "Weight of the mixed entropy. auto is 0.3, or 0.04 for paper."),
         Spec::real("alpha", 0.05, 100,
                    "Mixup draws from Beta(alpha, alpha). auto is 2, or 6 for paper."),
         Spec::real("lr", 1e-6, 10,
                    "Learning rate. auto is 0.0015, or 0.0005 for paper's warm-up."),
         Spec::integer("batch", 2, 65536, "Images in a batch. auto is 1024, or 256 for paper."),
         Spec::integer("steps", 1, 100000, "anchored: steps of training. auto is 200."),
         Spec::integer("neighbors", 1, 100,
                       "anchored: neighbours that smooth a score. auto is up to 10."),
         Spec::integer("warmup", 0, 10000, "paper: epochs before mixup. auto is 60."),
         Spec::integer("epochs", 1, 10000, "paper: epochs with mixup. auto is 60.")},
        true};
}

void DistPu::fit(const Problem& problem, const Options& options, const std::stop_token& stop,
                 const Observer& observer) const
{
    const auto recipe = options.text("recipe") == "paper" ? distpu::fitPaper : distpu::fitAnchored;
    recipe(problem, options, stop, observer);
}

} // namespace kindred
