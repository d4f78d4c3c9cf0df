#include "baselines/classifierscores.h"

#include "baselines/rankedstep.h"
#include "compute/networks/layers.h"
#include "compute/training/heads.h"

#include <cmath>

namespace kindred {
namespace {

using Kind = Layer::Kind;

/// Of the reference, this share ranks under a score that was fitted without it.
constexpr double kHeldOutShare = 0.1;
/// So many images of the reference settle a percentile or a subspace.
constexpr std::int64_t kMaxFitted = 20'000;

MethodInfo infoOf(std::string name, std::string title, std::string help, OptionSpec option)
{
    return {.name = std::move(name),
            .title = std::move(title),
            .help = std::move(help),
            .options = {std::move(option)},
            .needsSpace = false};
}

/// Interpolates as NumPy does. LibTorch's own `quantile` refuses over 16 million values.
double percentileOf(const Tensor& values, double percentile)
{
    const double place = percentile / 100 * static_cast<double>(values.numel() - 1);
    const auto valueAt = [&](double index) {
        return std::get<0>(values.flatten().kthvalue(std::llround(index) + 1)).item<double>();
    };
    return std::lerp(valueAt(std::floor(place)), valueAt(std::ceil(place)),
                     place - std::floor(place));
}

} // namespace

void ClassifierScore::fit(const Problem& problem, const Options& options,
                          const std::stop_token& stop, const Observer& observer) const
{
    if (problem.classifier == nullptr) {
        throw std::runtime_error(info().title + " needs an encoder that has a classifier.");
    }
    const at::Device device = torchDevice(problem.device);
    const Tensor reference = viewOf(*problem.positives).slice(0, 0, kMaxFitted);
    const auto held = std::llround(kHeldOutShare * static_cast<double>(reference.size(0)));
    const Model layers = scoreLayers(*problem.classifier, toMatrix(reference), options);
    const Model withoutHeld =
        scoreLayers(*problem.classifier, toMatrix(reference.slice(0, held)), options);
    const auto scores = mapRows(*problem.pool, device, mapOf(layers, device), stop);
    const auto poolWithoutHeld = mapRows(*problem.pool, device, mapOf(withoutHeld, device), stop);
    if (scores && poolWithoutHeld) {
        const Tensor heldOut = forward(withoutHeld, reference.slice(0, 0, held).to(device));
        observer(rankedStep(problem, layers, scores->new_ones(1), *scores,
                            ranksIn(*poolWithoutHeld, heldOut)));
    }
}

MethodInfo ReAct::info() const
{
    return infoOf("react", "ReAct",
                  "For Drift: how sure the encoder's classifier is, on features that are clipped.",
                  OptionSpec::real("percentile", 1, 100,
                                   "Where among the reference's features to clip. auto is 90."));
}

Model ReAct::scoreLayers(const Layer& classifier, const Matrix& reference,
                         const Options& options) const
{
    const double limit = percentileOf(viewOf(reference), options.real("percentile").value_or(90));
    const Tensor ones = at::ones(reference.cols);
    const Layer negate{.kind = Kind::Scale, .weight = toMatrix(-ones)};
    const Layer addLimit{.kind = Kind::Add, .bias = toMatrix(limit * ones)};
    // min(x, limit) = limit - max(limit - x, 0)
    return {negate, addLimit, {Kind::Relu}, negate, addLimit, classifier, {Kind::LogSumExp}};
}

MethodInfo Ash::info() const
{
    return infoOf("ash", "ASH",
                  "For Drift: how sure the encoder's classifier is, on the highest features alone.",
                  OptionSpec::real("percentile", 1, 99,
                                   "How much of an image's features to drop. auto is 65."));
}

Model Ash::scoreLayers(const Layer& classifier, const Matrix& reference,
                       const Options& options) const
{
    const auto width = static_cast<double>(reference.cols);
    const double dropped = std::rint(width * options.real("percentile").value_or(65) / 100);
    return {{Kind::Sharpen, static_cast<int>(std::max(1.0, width - dropped))},
            classifier,
            {Kind::LogSumExp}};
}

MethodInfo Vim::info() const
{
    return infoOf(
        "vim", "ViM",
        "For Drift: how sure the encoder's classifier is, less the distance from the reference's "
        "main directions.",
        OptionSpec::integer("dimensions", 1, 4096,
                            "How many main directions. auto is two thirds of the features, or half "
                            "the reference's images if that is fewer."));
}

Model Vim::scoreLayers(const Layer& classifier, const Matrix& reference,
                       const Options& options) const
{
    // A subspace that held every reference image would leave no distance to scale the logit by.
    const std::int64_t dimensions =
        std::min<std::int64_t>(options.integer("dimensions")
                                   .value_or(std::min(2 * reference.cols / 3, reference.rows / 2)),
                               std::min(reference.cols, reference.rows) - 1);
    const Tensor weight = viewOf(classifier.weight).to(at::kDouble);
    const Tensor origin = -at::linalg_pinv(weight).mv(viewOf(classifier.bias)[0].to(at::kDouble));
    const Tensor x = viewOf(reference).to(at::kDouble) - origin;
    const Tensor residualAxes =
        std::get<1>(at::linalg_eigh(x.t().mm(x))).slice(1, 0, reference.cols - dimensions);
    const Tensor alpha = forward({classifier}, viewOf(reference)).amax(1).mean() /
                         at::linalg_vector_norm(x.mm(residualAxes), 2, 1).mean();
    return {{Kind::Keep},      linearLayer(residualAxes.t(), -residualAxes.t().mv(origin)),
            {Kind::Length},    {.kind = Kind::Scale, .weight = toMatrix(-alpha)},
            {Kind::Swap},      classifier,
            {Kind::LogSumExp}, {Kind::Sum}};
}

} // namespace kindred
