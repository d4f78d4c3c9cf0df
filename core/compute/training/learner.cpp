#include "compute/training/learner.h"

#include "compute/networks/architectures.h"
#include "compute/training/contrast.h"
#include "compute/training/heads.h"

#include <chrono>
#include <cmath>

namespace kindred {
namespace {

/// The average takes the weights in every few steps, and remembers about this many of them.
constexpr int kAverageEvery = 4;
constexpr double kAveragedSteps = 200;

/// A head from zero would spoil the pretrained blocks before it had learned anything, so it starts
/// as the contrast's score, cut at the prior.
Network tunedFromContrast(const Problem& problem)
{
    constexpr double kSlope = 4;
    const Contrast& contrast = *problem.contrast;
    const Tensor scores = contrast.pool.mv(contrast.weight);
    const Tensor slope = kSlope / scores.std(false).clamp_min(1e-9);
    const double spread = std::sqrt(contrast.pool.size(1));
    const Layer scale{.kind = Layer::Kind::Scale,
                      .weight = toMatrix(at::full_like(contrast.weight, spread))};
    return tunedNetwork(problem.network->pretrained, joined(contrast.layers, {scale}),
                        linearLayer(slope / spread * contrast.weight,
                                    -slope * cutFor(scores.unsqueeze(1), problem.prior.value)),
                        scores.device());
}

Network untrained(const Problem& problem, const DataLoader& samples, const Schedule& schedule,
                  Sampler& sampler)
{
    if (problem.network == nullptr) {
        return headNetwork(samples.shape()[0], schedule.hidden, sampler);
    }
    if (problem.network->kind != NetworkKind::Tuned) {
        return pixelNetwork(problem.network->kind, samples.shape()[0], samples.shape()[1], sampler,
                            schedule.asPublished);
    }
    if (problem.contrast != nullptr) {
        return tunedFromContrast(problem);
    }
    return tunedNetwork(problem.network->pretrained, {},
                        linearLayer(sampler.uniform({problem.pool->cols()}, 0.01), at::zeros({})),
                        torchDevice(problem.device));
}

} // namespace

Network newNetwork(const Problem& problem, const DataLoader& samples, const Schedule& schedule,
                   std::uint64_t seed)
{
    Sampler sampler(seed, torchDevice(problem.device));
    Network network = untrained(problem, samples, schedule, sampler);
    network.setMixedPrecision(problem.network != nullptr && trainsInBf16(problem.device));
    return network;
}

Learner::Learner(Network network, Objective& objective, const Schedule& schedule)
    : m_network(std::move(network)), m_objective(&objective), m_schedule(&schedule),
      m_steps(at::zeros({}))
{
    if (schedule.averaged) {
        m_average = m_network.frozenCopy();
    }
}

void Learner::enter(int epoch)
{
    const Phase* phase = m_schedule->phases.data();
    int start = 0;
    for (; phase != &m_schedule->phases.back() && epoch >= start + phase->epochs; ++phase) {
        start += phase->epochs;
    }
    if (m_phase == phase) {
        return;
    }
    std::vector<Adam::Parameter> parameters = m_network.parameters(1, phase->weightDecay);
    for (const Network& companion : m_objective->companions()) {
        std::ranges::copy(companion.parameters(1, phase->weightDecay),
                          std::back_inserter(parameters));
    }
    // First, since a GPU may have no room for it, and the step is then tried again.
    m_adam.emplace(parameters);
    m_phase = phase;
    m_phaseStart = start;
}

Tensor Learner::step(Minibatch batch, double within, Sampler& sampler)
{
    enter(batch.epoch);
    batch.progress = std::min(1.0, (batch.epoch + within) / m_schedule->epochs());
    if (m_schedule->noise > 0) {
        batch.x = batch.x + sampler.noise(batch.x.sizes(), m_schedule->noise);
    }
    batch.pass = m_network(batch.x);
    Loss loss = m_objective->loss(batch, m_network, sampler);
    if (batch.answers.numel() > 0) {
        const Tensor answers =
            crossEntropy(batch.ofAnswers(batch.pass.logits), batch.answers).mean();
        loss.total = loss.total + answers;
        loss.terms.emplace_back("your labels", answers);
    }
    m_adam->descend(loss.total, m_phase->rateAt(std::min(
                                    1.0, (batch.epoch - m_phaseStart + within) / m_phase->epochs)));
    average();
    for (const auto& [name, value] : loss.terms) {
        const auto known = std::ranges::find(m_terms, name, &decltype(m_terms)::value_type::first);
        (known == m_terms.end() ? m_terms.emplace_back(name, 0) : *known)
            .second.push_back(value.detach());
    }
    return batch.pass.logits.detach();
}

void Learner::average()
{
    const int steps = (m_steps += 1).item<int>();
    // Early on it remembers only the last half of the steps, so that the start does not linger.
    if (m_average && (steps % kAverageEvery == 0 || steps < kAverageEvery)) {
        m_average->moveTowards(
            m_network, std::min(1.0, kAverageEvery / std::min(kAveragedSteps, steps / 2.0)));
    }
}

NamedValues Learner::takeLosses()
{
    NamedValues means;
    for (const auto& [name, values] : m_terms) {
        means.emplace_back(name, at::stack(values).mean().item<double>());
    }
    m_terms.clear();
    return means;
}

std::vector<Tensor> Learner::state() const
{
    std::vector<Tensor> tensors{m_steps};
    const auto add = [&](const std::vector<Tensor>& more) {
        std::ranges::copy(more, std::back_inserter(tensors));
    };
    add(m_network.state());
    add(m_average ? m_average->state() : std::vector<Tensor>());
    for (const Network& companion : m_objective->companions()) {
        add(companion.state());
    }
    add(m_objective->state());
    add(m_adam->state());
    return tensors;
}

double timePass(const Problem& problem)
{
    using Clock = std::chrono::steady_clock;
    const DataLoader samples(problem);
    const Network network = newNetwork(problem, samples, {}, 0);
    Adam adam(network.parameters(1e-4, 0));
    // Enough images to hide what a step costs besides them, and few enough to be quick.
    const std::int64_t usual = problem.network->kind == NetworkKind::Mlp ? 256 : 32;
    const std::int64_t images =
        std::min(usual, rowsAtOnce(c10::multiply_integers(samples.shape()), problem.device));
    const Tensor x = samples.read(at::arange(images) % samples.count());
    double fastest = INFINITY;
    const auto start = Clock::now();
    for (int step = 0; step < 2 || (step < 20 && Clock::now() - start < std::chrono::seconds(1));
         ++step) {
        const auto before = Clock::now();
        adam.descend(network(x).logits.square().mean());
        // A GPU has finished only once a result is read.
        std::ignore = network.lastLayer().bias.item<float>();
        fastest = std::min(fastest, std::chrono::duration<double>(Clock::now() - before).count());
    }
    return fastest / static_cast<double>(images);
}

} // namespace kindred
