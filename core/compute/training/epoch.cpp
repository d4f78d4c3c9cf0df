#include "compute/training/epoch.h"

namespace kindred {
namespace {

/// A head needs about as many steps whatever the pool's size, so its epochs are this long.
constexpr std::int64_t kHeadBatches = 15;

/// [batches, each] indices below `size`, in a random order that starts again when it runs out.
Tensor dealt(std::int64_t size, std::int64_t batches, std::int64_t each, Sampler& sampler)
{
    return sampler.permutation(size)
        .take(at::arange(batches * each) % std::max<std::int64_t>(1, size))
        .view({batches, each});
}

} // namespace

Epoch::Epoch(const Problem& problem, const Schedule& schedule, const Tensor& positives,
             const Tensor& unlabeled, const Answers& answers, std::uint64_t seed)
    : m_unlabeled(std::min(schedule.batch, unlabeled.size(0)))
{
    Sampler sampler(seed, at::kCPU);
    const std::int64_t inProportion = m_unlabeled * positives.size(0) / unlabeled.size(0);
    m_positives = std::min(std::max(schedule.leastPositives, inProportion), m_unlabeled);
    const std::int64_t batches = problem.network == nullptr
                                     ? kHeadBatches
                                     : (unlabeled.size(0) + m_unlabeled - 1) / m_unlabeled;
    const auto [answered, targets] = answers.batch(sampler);
    const Tensor ofAnswers =
        dealt(answered.size(0), batches, std::min(answered.size(0), m_unlabeled / 8 + 1), sampler);
    const Tensor ofPositives = sampler.indices(positives.size(0), batches * m_positives);
    m_rows = at::cat({positives.take(ofPositives).view({batches, -1}),
                      unlabeled.take(dealt(unlabeled.size(0), batches, m_unlabeled, sampler)),
                      answered.take(ofAnswers)},
                     1);
    m_answers = targets.take(ofAnswers);
}

Minibatch Epoch::batch(std::int64_t index, const Tensor& x) const
{
    return {x,           m_rows[index].to(x.device()),   {}, m_positives,
            m_unlabeled, m_answers[index].to(x.device())};
}

} // namespace kindred
