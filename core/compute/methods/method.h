#pragma once

#include "compute/methods/options.h"
#include "compute/networks/model.h"
#include "compute/priors/prior.h"

#include <functional>
#include <stop_token>

namespace kindred {

class FeatureSpace;

/// What a method learns from. Everything it points to outlives the call.
struct Problem {
    /// The encoder's features of the unlabeled pool and of the picks, a row for each image.
    const Matrix* pool = nullptr;
    const Matrix* positives = nullptr;
    /// Both, centred and normalised, as tensors on the device to be used.
    const FeatureSpace* space = nullptr;
    /// The share of the pool that is positive, in (0, 1).
    Prior prior;
    std::uint64_t seed = 0;
};

/// The state of training at one moment.
struct Step {
    int index = 0;
    int last = 0;
    /// Named values to plot, such as the terms of the loss.
    std::vector<std::pair<std::string, double>> losses{};
    /// One for each image of the pool.
    std::vector<float> logits{};
    /// For each pick, the share of the pool that scores above it under a model that was trained
    /// without it. Empty if the method has no such models.
    std::vector<float> heldOutRanks{};
    Model model{};
};

/// Takes each step on the method's thread. Returns false when the method should end there.
using Observer = std::function<bool(Step)>;

struct MethodInfo {
    /// For `--method`.
    std::string name;
    std::string title;
    std::string help;
    std::vector<OptionSpec> options;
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
    /// the result; an earlier one stands in if training is stopped or goes wrong. The same problem
    /// and options must give the same steps. May throw.
    virtual void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
                     const Observer& observer) const = 0;
};

} // namespace kindred
