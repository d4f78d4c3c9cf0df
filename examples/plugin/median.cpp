// A whole method plugin in one file. docs/plugins.md explains it.

#include "compute/training/heads.h"
#include "methods/methodplugin.h"

#include <QObject>

using namespace kindred;

class Median : public Method {
public:
    MethodInfo info() const override
    {
        return {"median",
                "Median",
                "Ranks by cosine to the examples' median, which a wrong one hardly moves.",
                {OptionSpec::real("slope", 0.1, 20,
                                  "Logits for each deviation of the pool. auto is 4.")}};
    }

    void fit(const Problem& problem, const Options& options, const std::stop_token&,
             const Observer& observer) const override
    {
        const FeatureSpace& space = *problem.space;
        const Tensor median = space.positives().quantile(0.5, 0).unsqueeze(1);
        const Tensor weight =
            options.real("slope").value_or(4) * space.atUnitDeviation(median).flatten();
        Step step{.logits = toVector(space.pool().mv(weight)),
                  .model = space.model(weight, at::zeros({}))};
        moveCut(step, problem.prior.value);
        observer(step);
    }
};

class MedianPlugin : public QObject, public MethodPlugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINDRED_METHOD_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(kindred::MethodPlugin)

public:
    std::vector<std::shared_ptr<const Method>> methods() const override
    {
        return {std::make_shared<Median>()};
    }
};

#include "median.moc"
