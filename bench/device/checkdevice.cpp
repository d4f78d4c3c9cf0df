// check_device [cuda | cpu]: checks a device against the CPU, and prints the rates of both.

#include "bench/device/madeup.h"
#include "compute/metrics/metrics.h"
#include "distpu/distpu.h"
#include "encoders/vit/vitencoder.h"
#include "rivals/rivals.h"
#include "spuna/spuna.h"

#include <chrono>
#include <iostream>

namespace kindred {
namespace {

/// In the pool of a network.
constexpr int kImages = 256;

struct Timed {
    Tensor values;
    /// Images a second.
    double rate = 0;
};

template <typename T>
T orThrow(Result<T> result)
{
    if (!result) {
        throw std::runtime_error(result.error().message);
    }
    return *std::move(result);
}

Timed timed(std::int64_t images, const std::function<Tensor()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    const Tensor values = work();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    return {values, static_cast<double>(images) / spent.count()};
}

/// Prints a line of the table.
bool judge(std::string_view name, const Timed& cpu, const Timed& other, std::string_view measure,
           double value, double least)
{
    std::cout << std::format("{:<22}{:>10.1f}{:>10.1f}  {} {:.5f}, needs {}: {}\n", name, cpu.rate,
                             other.rate, measure, value, least, value >= least ? "ok" : "FAILED")
              << std::flush;
    return value >= least;
}

Timed embedOn(Device device, Precision precision, const VitConfig& config, const Weights& weights)
{
    const auto encoder = orThrow(makeVitEncoder(config, weights, precision, device));
    const auto embed = [&](std::int64_t count) {
        Matrix features = Matrix::zeros(count, config.featureSize());
        const auto store = [&](std::size_t index, const Encoding& encoding) {
            std::ranges::copy(encoding.at(EncoderOutput::Pooled),
                              features.values.begin() + index * features.cols);
            return Result<>();
        };
        orThrow(encoder->embed(count, randomImage, store, {}).transform([] { return true; }));
        return viewOf(features).clone();
    };
    const std::int64_t count = device == Device::Cuda ? 4096 : 4 * computeThreads();
    embed(count / 4);
    return timed(count, [&] { return embed(count); });
}

bool checkEncoder(std::string_view name, const VitConfig& config, Device device)
{
    const RandomCheckpoint pretrained(config);
    const Timed cpu = embedOn(Device::Cpu, Precision::Fp32, config, pretrained.weights());
    const Timed other =
        embedOn(device, *choosePrecision("auto", device), config, pretrained.weights());
    const Tensor cosines =
        at::cosine_similarity(cpu.values, other.values.slice(0, 0, cpu.values.size(0)));
    return judge(name, cpu, other, "least cosine", cosines.min().item<double>(), 0.999);
}

Timed trainOn(Device device, const Method& method, TrainingInput input, const Settings& settings)
{
    input.device = device;
    const Options options = orThrow(Options::parse(method.info().options, settings));
    const auto run = [&] { return at::tensor(orThrow(train(method, options, input)).step.logits); };
    if (device == Device::Cuda) {
        // The first call loads the kernels.
        run();
    }
    return timed(input.pool.rows(), run);
}

/// The same steps in another order of sums, so the scores must nearly agree.
bool checkHead(std::string_view name, const Method& method, Task task, Device device)
{
    const TrainingInput input = featureTask(task, 4000);
    const Timed cpu = trainOn(Device::Cpu, method, input, {});
    const Timed other = trainOn(device, method, input, {});
    const Tensor correlation = at::corrcoef(at::stack({cpu.values, other.values}).sigmoid());
    return judge(name, cpu, other, "correlation", correlation[0][1].item<double>(), 0.99);
}

/// With bf16 products a network takes another path, so it need only learn as well.
bool checkNetwork(std::string_view name, const Method& method, const TrainingInput& input,
                  const Settings& settings, Device device)
{
    const Timed cpu = trainOn(Device::Cpu, method, input, settings);
    const Timed other = trainOn(device, method, input, settings);
    std::vector<Label> truth(input.pool.rows(), Label::Negative);
    std::fill_n(truth.begin(), std::llround(kMadeUpShare * kImages), Label::Positive);
    const auto aucOf = [&](const Timed& run) {
        return measure(toVector(run.values), truth, 0.5).value_or(Quality()).roc.auc;
    };
    return judge(name, cpu, other, "AUC over the CPU's", aucOf(other) / aucOf(cpu), 0.95);
}

bool checkAll(Device device)
{
    std::cout << std::format("{} against the {}, on made-up weights and images.\n",
                             describeDevice(device), describeDevice(Device::Cpu))
              << std::format("{:<22}{:>10}{:>10}\n", "images a second", "cpu", nameOf(device));
    const auto pixels = [](NetworkKind kind) { return pixelTask(kind, kSketchSize, kImages); };
    const auto distPuOn = [device](std::string_view name, const TrainingInput& input) {
        return checkNetwork(name, DistPu(), input,
                            {{"warmup", "2"}, {"epochs", "1"}, {"batch", "32"}}, device);
    };
    std::vector passed{
        checkEncoder("dinov2-small", {VitFamily::Dinov2, 384, 12, 6, 14, 1e-6, 12}, device),
        checkEncoder("vit-b16-block6",
                     {VitFamily::Vit, 768, 12, 12, 16, 1e-12, 6, Pooling::ClassToken}, device),
        checkHead("Dist-PU, on features", DistPu(), Task::Find, device),
        checkHead("S-PUNA, on features", SPuna(), Task::Drift, device),
        distPuOn("Dist-PU, mlp", pixels(NetworkKind::Mlp)),
        distPuOn("Dist-PU, cnn", pixels(NetworkKind::Cnn)),
        distPuOn("Dist-PU, resnet50", pixels(NetworkKind::Resnet50)),
        distPuOn("Dist-PU, fine-tuned", tuningTask(kImages))};
    for (const auto& rival : rivalMethods()) {
        passed.push_back(checkNetwork(rival->info().title + ", mlp", *rival,
                                      pixels(NetworkKind::Mlp), {{"epochs", "4"}, {"batch", "32"}},
                                      device));
    }
    return std::ranges::all_of(passed, std::identity());
}

} // namespace
} // namespace kindred

int main(int argc, char** argv)
{
    using namespace kindred;
    const std::span words(argv, argc);
    const auto passed = guarded(
        [&] { return chooseDevice(words.size() > 1 ? words[1] : "cuda").transform(checkAll); });
    if (!passed) {
        std::cerr << passed.error().message << '\n';
    }
    return passed.value_or(false) ? 0 : 1;
}
