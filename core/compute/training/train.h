#pragma once

#include "compute/methods/method.h"
#include "compute/priors/prior.h"

namespace kindred {

struct TrainingInput {
    Matrix pool;
    Matrix positives;
    /// A row is this many feature vectors side by side.
    int parts = 1;
    /// The rows of the pool that are among the positives too, each with its row there.
    std::map<std::int64_t, std::int64_t> picksInPool{};
    /// Estimated if empty.
    std::optional<double> prior{};
    std::uint64_t seed = 0;
    Device device = Device::Cpu;
};

enum class Ending : std::uint8_t { Finished, Stopped, Collapsed, NotANumber };

struct Trained {
    Prior prior;
    Ending ending = Ending::Finished;
    /// The last good step, with the logits that its model gives.
    Step step;
};

/// Settles the prior, runs a method and watches over it. A step has collapsed if it puts the whole
/// pool on one side of 0.5. If the last step has collapsed or is not finite, the latest sound one
/// is kept. Fails if there is no finite step at all.
Result<Trained> train(const Method& method, const Options& options, const TrainingInput& input,
                      const std::stop_token& stop = {},
                      const std::function<void(const Prior&, const Step&)>& watch = {});

} // namespace kindred
