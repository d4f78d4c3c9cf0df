#include "compute/training/schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace kindred {
namespace {

/// What two passes of a batch may take of a CPU's memory.
constexpr std::int64_t kBatchBytes = std::int64_t{4} << 30;
constexpr std::int64_t kMinToHoldOut = 30;
constexpr std::int64_t kMaxHeldOut = 200;

struct Usual {
    int epochs = 0;
    std::int64_t batch = 0;
    double rate = 0;
    double weightDecay = 0;
    std::int64_t leastPositives = 1;
    double noise = 0;
    /// A small pool gets more epochs, up to `kMaxEpochs`, to make this many steps.
    std::int64_t leastSteps = 0;
    /// What a pass keeps of each pixel for the way back.
    std::int64_t bytesPerPixel = 0;
};

constexpr std::int64_t kMaxEpochs = 60;

Usual usualFor(const Problem& problem)
{
    // Few positives are soon learned by heart, so they get more decay or more noise.
    const auto positives = static_cast<double>(problem.positives->rows);
    if (problem.network == nullptr) {
        return {20, 256, 1e-3, 2 / positives, 32};
    }
    switch (problem.network->kind) {
    case NetworkKind::Mlp:
        return {8, 256, 1e-3, 5e-3, 2, std::clamp(240 / positives, 0.6, 1.5), 600};
    case NetworkKind::Cnn:
        return {
            .epochs = 60, .batch = 256, .rate = 5e-4, .weightDecay = 5e-3, .bytesPerPixel = 2500};
    case NetworkKind::Resnet50:
        return {
            .epochs = 60, .batch = 128, .rate = 5e-4, .weightDecay = 5e-3, .bytesPerPixel = 2000};
    case NetworkKind::Tuned:
        break;
    }
    return {3, 32, 1e-3, 0, 4};
}

std::int64_t batchThatFits(const Problem& problem, const Usual& usual)
{
    if (usual.bytesPerPixel == 0 || problem.device != Device::Cpu) {
        return usual.batch;
    }
    const std::int64_t side = problem.network->side;
    const std::uint64_t fits = kBatchBytes / (2 * usual.bytesPerPixel * side * side);
    return std::min<std::int64_t>(usual.batch, std::bit_floor(fits));
}

} // namespace

double Phase::rateAt(double progress) const
{
    return std::lerp(lastRate, firstRate, (1 + std::cos(std::numbers::pi * progress)) / 2);
}

int Schedule::epochs() const
{
    return std::ranges::fold_left(phases, 0,
                                  [](int sum, const Phase& phase) { return sum + phase.epochs; });
}

std::vector<OptionSpec> scheduleOptions()
{
    using Spec = OptionSpec;
    return {
        Spec::integer("epochs", 1, 10000, "Epochs of training. auto suits the network."),
        Spec::integer("batch", 2, 65536, "Unlabeled images in a batch. auto suits the network."),
        Spec::real("lr", 1e-6, 10, "Learning rate at the start. auto suits the network."),
        Spec::real("decay", 0, 10, "Weight decay. auto suits the network."),
        Spec::real(
            "noise", 0, 10,
            "Noise on the inputs, in their own deviations. auto is 0.6 to 1.5 for mlp, else 0."),
        Spec::real("holdout", 0, 0.5,
                   "With a network: the share of the examples, up to 200, that is kept out for the "
                   "estimated ROC. auto is 0.1, from 30 examples on.")};
}

Schedule scheduleFor(const Problem& problem, const Options& options)
{
    const Usual usual = usualFor(problem);
    const std::int64_t batch = options.integer("batch").value_or(batchThatFits(problem, usual));
    const std::int64_t steps = (problem.pool->rows() + batch - 1) / batch;
    const auto epochs = static_cast<int>(
        std::max<std::int64_t>(usual.epochs, std::min(kMaxEpochs, usual.leastSteps / steps)));
    const double rate = options.real("lr").value_or(usual.rate);
    const std::int64_t picks = problem.positives->rows;
    const double holdout = options.real("holdout").value_or(picks < kMinToHoldOut ? 0 : 0.1);
    // The rate ends above 0, so that a run can go on from its last epoch.
    return {.phases = {{options.integer("epochs").value_or(epochs), rate, rate / 50,
                        options.real("decay").value_or(usual.weightDecay)}},
            .batch = batch,
            .leastPositives = usual.leastPositives,
            .noise = options.real("noise").value_or(usual.noise),
            .heldOut = problem.network == nullptr
                           ? 0
                           : std::min(kMaxHeldOut, static_cast<std::int64_t>(
                                                       holdout * static_cast<double>(picks)))};
}

} // namespace kindred
