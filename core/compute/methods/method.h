#pragma once

#include "compute/features.h"
#include "compute/methods/networkwork.h"
#include "compute/methods/options.h"
#include "compute/methods/steering.h"
#include "compute/neighbors/search.h"
#include "compute/networks/model.h"
#include "compute/priors/prior.h"

#include <functional>
#include <stop_token>

namespace kindred {

class FeatureSpace;
struct Contrast;

/// The values are stored in projects.
enum class Task : std::uint8_t { Drift = 0, Find = 1 };

/// What a method learns from. Everything it points to outlives the call. To a method, "positive"
/// always means "like `positives`": in Drift those are the reference, and core turns the result
/// round.
struct Problem {
    Task task = Task::Find;
    /// The encoder's features of the unlabeled pool and of the positives, a row for each image. Of
    /// a very large pool this is a sample, and core scores the rest with the model.
    const Features* pool = nullptr;
    const Matrix* positives = nullptr;
    /// The rows of the pool that are among the positives too, each with its row there.
    std::map<std::int64_t, std::int64_t> picksInPool{};
    /// Both, centred and normalized, as tensors on the device to be used. Null in Drift for a
    /// method that does without.
    const FeatureSpace* space = nullptr;
    /// A linear discriminant of the two.
    const Contrast* contrast = nullptr;
    /// The share of the pool that is positive, in (0, 1).
    Prior prior;
    Steering steering{};
    std::uint64_t seed = 0;
    /// Nobody watches, so steps before the last may leave out their logits and model.
    bool resultOnly = false;
    /// If there is one, the model must take its inputs, and a step with a model must have that
    /// model's logits. Only a method that `trainsNetworks` gets one.
    const NetworkWork* network = nullptr;
    Device device = Device::Cpu;
    /// How to find neighbors, at this size.
    Search search = Search::Exact;
    /// A number for each positive's group, from 0 up. Positives of one group are not independent,
    /// so they are held out together.
    std::vector<std::int32_t> pickGroups{};
    /// The encoder's own last layer, from features to its classes' logits. Only a
    /// `ClassifierMethod` gets it.
    const Layer* classifier = nullptr;
};

/// An image of the pool gets a pseudo-label, or loses it.
struct Join {
    std::int64_t row = 0;
    /// An answer, or `Label::Vetoed` when it leaves.
    Label side = Label::None;
    /// The nearest image that was on that side already: a row of the pool or of the positives. Both
    /// are -1 for a seed or a person's label.
    std::int64_t parent = -1;
    std::int64_t parentPick = -1;

    bool operator==(const Join&) const = default;
};

/// Where a method that can end in several ways ended, and why.
struct Stop {
    /// The step that the result comes from. Later ones were tried and dropped.
    int step = 0;
    /// "share", "entropy", "exhausted" or "user". Empty if it ran its full length.
    std::string reason{};
};

using NamedValues = std::vector<std::pair<std::string, double>>;

/// The state of training at one moment. A step with the index of the one before is no new round: it
/// only brings the result.
struct Step {
    int index = 0;
    /// The index at which the method expects to end.
    int last = 0;
    /// The terms of the loss, to plot.
    NamedValues losses{};
    /// One for each image of the pool.
    std::vector<float> logits{};
    /// For the first positives or all, in order, the share of the pool that scores above each under
    /// a model that was trained without it. Empty if the method has no such models. In Find, the
    /// same for each known negative may follow those of all the positives, in the order of the
    /// corrections.
    std::vector<float> heldOutRanks{};
    /// May be empty before the last step.
    Model model{};
    /// These three are for methods that grow banks of pseudo-labels.
    std::vector<Join> joins{};
    std::optional<double> spectralEntropy{};
    std::optional<Stop> stop{};
    /// Sentences for the run's warnings.
    std::vector<std::string> notes{};
    /// How the neighbors behind the model were found, which the run then says.
    Search search = Search::Exact;
};

/// Takes each step on the method's thread. Returns false when the method should end there.
using Observer = std::function<bool(Step)>;

struct MethodInfo {
    /// For `--method`.
    std::string name;
    std::string title;
    std::string help;
    std::vector<OptionSpec> options;
    /// Whether it learns from corrections, and has steps to go back to.
    bool steerable = false;
    /// Whether it can train a `Problem::network`.
    bool trainsNetworks = false;
    /// Whether it reads `Problem::space`, which costs Drift time and memory.
    bool needsSpace = true;
};

/// A way to learn from positive and unlabeled images.
class Method {
public:
    Method() = default;
    Method(const Method&) = delete;
    Method& operator=(const Method&) = delete;
    virtual ~Method() = default;

    virtual MethodInfo info() const = 0;

    /// Blocks while it trains, and reports at least one step unless stopped. The last step holds
    /// the result; an earlier one that has a model stands in if training is stopped or goes wrong.
    /// The same problem and options must give the same steps. May throw.
    virtual void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
                     const Observer& observer) const = 0;

    /// About how often `fit` takes each image of the pool forward and back through the problem's
    /// network. It needs only that, and the features. 0 if it is unknown.
    virtual double passes(const Problem&, const Options&) const { return 0; }
};

/// A method for Drift that reads `Problem::classifier`.
class ClassifierMethod : public Method {};

inline bool readsClassifier(const Method& method)
{
    return dynamic_cast<const ClassifierMethod*>(&method) != nullptr;
}

} // namespace kindred
