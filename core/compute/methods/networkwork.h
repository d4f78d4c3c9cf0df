#pragma once

#include "compute/networks/model.h"

#include <functional>
#include <string_view>

namespace kindred {

enum class NetworkKind : std::uint8_t {
    Mlp,
    Cnn,
    Resnet50,
    Tuned, ///< The last blocks of a pretrained encoder.
};

/// Where a network's training stands, with all that it needs to go on.
struct TrainingState {
    /// Finished stages, finished epochs over all stages, and finished batches of the next epoch.
    int stage = 0;
    int epoch = 0;
    std::int64_t batch = 0;
    std::int64_t batchSize = 0;
    /// The share of the usual schedule that is behind it. A run that is taken further passes 1.
    double done = 0;
    /// Whether the network of its stage has finished an epoch.
    bool scorable = false;
    std::vector<Matrix> tensors{};
};

/// The failure of a run whose `resumeFrom` was kept by other code.
constexpr const char* kCheckpointMisfit =
    "The checkpoint does not fit this network. Run again to start anew.";

/// A network to train in place of a head on features, and what it reads.
struct NetworkWork {
    NetworkKind kind = NetworkKind::Mlp;
    /// On pixels, an input is red, green and blue planes of side x side, with values in [0, 1].
    int side = 0;
    /// For `Tuned`: the layers from an input, which holds the tokens, to the encoder's features.
    Model pretrained{};
    /// The inputs of some images, counted through the positives and then the pool. Any one thread
    /// may call it at a time. May throw.
    std::function<Matrix(std::span<const std::int64_t> rows)> read{};

    /// From an earlier run of the same problem. It outlives the call.
    const TrainingState* resumeFrom = nullptr;
    /// Called now and then, and on a stop, unless it is empty.
    std::function<void(const TrainingState&)> keep{};
    /// Says how many images a stage of the work has seen, and will see in all.
    std::function<void(std::string_view stage, std::int64_t done, std::int64_t total)> progress =
        [](std::string_view, std::int64_t, std::int64_t) {};
};

} // namespace kindred
