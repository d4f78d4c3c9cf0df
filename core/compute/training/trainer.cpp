#include "compute/training/trainer.h"

#include "compute/training/epoch.h"
#include "compute/training/heads.h"

#include <format>

namespace kindred {
namespace {

using Clock = std::chrono::steady_clock;

/// Checkpoints come this often, unless they would take over a twentieth of the time.
constexpr std::chrono::seconds kKeepEvery(10);
constexpr int kWorkPerKeep = 20;
/// During a network's training, held-out positives are ranked among so many of the pool.
constexpr std::int64_t kMinRanked = 64;
constexpr std::int64_t kMaxRanked = 1000;

Tensor rowsWhere(const Tensor& mask)
{
    return mask.nonzero().flatten();
}

std::vector<float> ranksOf(const Tensor& heldOut, const Tensor& pool)
{
    return toVector(ranksIn(pool.unsqueeze(1), heldOut.unsqueeze(1)));
}

} // namespace

Trainer::Trainer(const Problem& problem, const DataLoader& samples, Schedule schedule, int stages,
                 Tensor heldOut, std::stop_token stop, Observer observer)
    : m_problem(&problem), m_samples(&samples), m_schedule(std::move(schedule)), m_stages(stages),
      m_lastEpoch(std::max(1, problem.steering.lastStep(stages * m_schedule.epochs()))),
      m_heldOut(std::move(heldOut)), m_stop(std::move(stop)), m_observer(std::move(observer)),
      m_answers(problem.steering, at::arange(problem.positives->rows, samples.count())),
      m_resumeFrom(problem.network == nullptr ? nullptr : problem.network->resumeFrom),
      m_visited(at::full(samples.count(), -1.0F, torchDevice(problem.device))),
      m_nextKeep(Clock::now() + kKeepEvery)
{
}

Tensor Trainer::inP() const
{
    return at::constant_pad_nd(~m_heldOut, {0, m_problem->pool->rows()});
}

Tensor Trainer::inU() const
{
    return at::zeros(m_samples->count(), at::kBool)
        .index_fill(0, m_answers.unlabeled() + m_problem->positives->rows, true);
}

std::uint64_t Trainer::seedFor(std::int64_t epoch, std::int64_t batch) const
{
    std::seed_seq mixer{m_problem->seed, static_cast<std::uint64_t>(epoch),
                        static_cast<std::uint64_t>(batch)};
    std::uint32_t seed = 0;
    mixer.generate(&seed, &seed + 1);
    return seed;
}

Network Trainer::anotherNetwork() const
{
    return newNetwork(*m_problem, *m_samples, m_schedule, seedFor(-2, m_at.stage));
}

std::optional<Tensor> Trainer::train(Objective& objective, const Tensor& chosen)
{
    const int end = m_at.stage + 1 == m_stages
                        ? m_lastEpoch
                        : std::min(m_lastEpoch, (m_at.stage + 1) * m_schedule.epochs());
    if (m_resumeFrom != nullptr && m_at.stage < m_resumeFrom->stage) {
        m_answers.advanceTo(m_at.epoch = end);
        return m_stageLogits.emplace_back(
            at::tensor(m_resumeFrom->tensors.at(m_at.stage++).values));
    }
    Learner learner(newNetwork(*m_problem, *m_samples, m_schedule, seedFor(-1, m_at.stage)),
                    objective, m_schedule);
    restore(learner);
    while (m_at.epoch < end) {
        if (!runEpoch(learner, chosen) ||
            (m_at.epoch < m_lastEpoch && !report(learner, objective, chosen))) {
            keep(learner);
            return std::nullopt;
        }
    }
    // A run that is cut short may be taken further later.
    if (m_at.epoch == m_problem->steering.mostStep) {
        keep(learner);
    }
    Model model = learner.model();
    const Tensor logits =
        m_samples->logitsOf(model, at::arange(m_samples->count()), [this](std::int64_t done) {
            if (m_problem->network != nullptr && m_at.epoch == m_lastEpoch) {
                m_problem->network->progress("Scoring", done, m_samples->count());
            }
            return !m_stop.stop_requested();
        });
    if (!logits.defined()) {
        keep(learner);
        return std::nullopt;
    }
    if (m_at.epoch < m_lastEpoch) {
        ++m_at.stage;
        return m_stageLogits.emplace_back(logits);
    }
    const auto parts = logits.split_with_sizes({m_heldOut.size(0), m_problem->pool->rows()});
    m_result = describe(logits, objective, std::move(model));
    m_result->losses = learner.takeLosses();
    m_result->heldOutRanks = ranksOf(parts[0].masked_select(m_heldOut), parts[1]);
    return std::nullopt;
}

bool Trainer::runEpoch(Learner& learner, const Tensor& chosen)
{
    for (;;) {
        try {
            return runBatches(learner, chosen);
        } catch (const c10::Error& error) {
            if (!isOutOfMemory(error) || m_schedule.batch < 4) {
                throw;
            }
            m_schedule.batch /= 2;
            m_at.batch = 0;
            m_notes = {std::format("The GPU ran out of memory, so the batch was cut to {} images.",
                                   m_schedule.batch)};
        }
    }
}

bool Trainer::runBatches(Learner& learner, const Tensor& chosen)
{
    m_answers.advanceTo(m_at.epoch + 1);
    // A choice that leaves none of a set cannot be followed.
    const auto within = [&](const Tensor& set) {
        return rowsWhere(chosen.defined() && (set & chosen).any().item<bool>() ? set & chosen
                                                                               : set);
    };
    const Epoch epoch(*m_problem, m_schedule, within(inP()), within(inU()), m_answers,
                      seedFor(m_at.epoch, -1));
    const NetworkWork* work = m_problem->network;
    std::future<Tensor> next = m_samples->request(epoch.rows(m_at.batch));
    for (; m_at.batch < epoch.size(); ++m_at.batch) {
        const double part = static_cast<double>(m_at.batch) / static_cast<double>(epoch.size());
        m_at.done = (m_at.epoch + part) / (m_stages * m_schedule.epochs());
        if (m_stop.stop_requested()) {
            return false;
        }
        if (work != nullptr) {
            const std::int64_t images = m_problem->pool->rows();
            work->progress("Training", m_at.epoch * images + m_at.batch * images / epoch.size(),
                           m_lastEpoch * images);
        }
        if (Clock::now() > m_nextKeep) {
            keep(learner);
        }
        Minibatch batch = epoch.batch(m_at.batch, next.get());
        if (m_at.batch + 1 < epoch.size()) {
            next = m_samples->request(epoch.rows(m_at.batch + 1));
        }
        batch.prior = priorInU();
        batch.epoch = m_at.epoch - m_at.stage * m_schedule.epochs();
        Sampler sampler(seedFor(m_at.epoch, m_at.batch), batch.x.device());
        const Tensor logits = learner.step(batch, part, sampler);
        m_visited.index_copy_(0, batch.rows, logits);
    }
    m_at.batch = 0;
    m_at.done = static_cast<double>(++m_at.epoch) / (m_stages * m_schedule.epochs());
    return true;
}

bool Trainer::report(Learner& learner, const Objective& objective, const Tensor& chosen)
{
    const NamedValues losses = learner.takeLosses();
    if (!m_observer) {
        return true;
    }
    const auto goOn = [this](std::int64_t) { return !m_stop.stop_requested(); };
    const auto always = [](std::int64_t) { return true; };
    Step step{.index = m_at.epoch, .last = m_lastEpoch};
    if (m_problem->network != nullptr) {
        // Scoring the whole pool would add a third to the time, so the last visits stand in.
        if (const Tensor unvisited = chosen.defined() ? rowsWhere(~chosen) : at::empty(0);
            unvisited.size(0) > 0) {
            if (const Tensor logits = m_samples->logitsOf(learner.model(), unvisited, goOn);
                logits.defined()) {
                m_visited.index_copy_(0, unvisited.to(m_visited.device()),
                                      logits.to(m_visited.device()));
            }
        }
        step = describe(m_visited.cpu(), objective, {});
        if (const Tensor heldOut = rowsWhere(m_heldOut); heldOut.size(0) > 0) {
            const std::int64_t ranked =
                std::clamp(m_problem->pool->rows() / 10, kMinRanked, kMaxRanked);
            const Tensor logits = m_samples->logitsOf(
                learner.model(), at::cat({heldOut, rowsWhere(inU()).slice(0, 0, ranked)}), goOn);
            if (logits.defined()) {
                step.heldOutRanks =
                    ranksOf(logits.slice(0, 0, heldOut.size(0)), logits.slice(0, heldOut.size(0)));
            }
        }
    } else if (!m_problem->resultOnly) {
        const Model model = learner.model();
        step = describe(m_samples->logitsOf(model, at::arange(m_samples->count()), always),
                        objective, model);
    }
    step.losses = losses;
    return m_observer(std::move(step));
}

Step Trainer::describe(const Tensor& logits, const Objective& objective, Model model)
{
    const Tensor pool = logits.slice(0, m_problem->positives->rows);
    const auto cut = static_cast<float>(objective.cut(pool, m_problem->prior.value));
    Step step{.index = m_at.epoch, .last = m_lastEpoch, .logits = toVector(pool - cut)};
    step.notes = std::exchange(m_notes, {});
    if (!model.empty()) {
        model.back().bias.values[0] -= cut;
        step.model = m_samples->layers();
        std::ranges::move(model, std::back_inserter(step.model));
    }
    return step;
}

std::vector<Tensor> Trainer::stateOf(Learner& learner) const
{
    learner.enter(m_at.epoch - m_at.stage * m_schedule.epochs());
    std::vector<Tensor> tensors = m_stageLogits;
    tensors.push_back(m_visited);
    std::ranges::copy(learner.state(), std::back_inserter(tensors));
    return tensors;
}

void Trainer::restore(Learner& learner)
{
    const TrainingState* state = std::exchange(m_resumeFrom, nullptr);
    if (state == nullptr) {
        return;
    }
    m_at = {state->stage, state->epoch, state->batch, state->batchSize, state->done};
    m_schedule.batch = state->batchSize;
    const std::vector<Tensor> tensors = stateOf(learner);
    if (!std::ranges::equal(tensors, state->tensors, {}, &Tensor::numel, &Matrix::cols)) {
        throw std::runtime_error(kCheckpointMisfit);
    }
    const at::NoGradGuard noGradient;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        tensors[i].copy_(viewOf(state->tensors[i]).view(tensors[i].sizes()));
    }
}

void Trainer::keep(Learner& learner)
{
    if (m_problem->network == nullptr || !m_problem->network->keep) {
        return;
    }
    const auto start = Clock::now();
    TrainingState state = m_at;
    state.batchSize = m_schedule.batch;
    state.scorable = m_at.epoch > m_at.stage * m_schedule.epochs();
    for (const Tensor& tensor : stateOf(learner)) {
        state.tensors.push_back(toMatrix(tensor.flatten()));
    }
    m_problem->network->keep(state);
    m_nextKeep =
        Clock::now() + std::max<Clock::duration>(kKeepEvery, kWorkPerKeep * (Clock::now() - start));
}

} // namespace kindred
