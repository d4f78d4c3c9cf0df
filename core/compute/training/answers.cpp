#include "compute/training/answers.h"

namespace kindred {

Answers::Answers(const Steering& steering, Tensor pool)
    : m_steering(&steering), m_pool(std::move(pool))
{
    advanceTo(0);
}

bool Answers::advanceTo(int step)
{
    const auto isDue = [step](const Correction& correction) { return correction.fromStep <= step; };
    const std::int64_t due = std::ranges::count_if(m_steering->corrections, isDue);
    if (std::exchange(m_due, due) == due) {
        return false;
    }
    std::vector<std::int64_t> leaving;
    std::vector<std::int64_t> answered;
    std::vector<float> targets;
    for (const Correction& correction : m_steering->corrections) {
        if (isDue(correction) && correction.label != Label::Positive) {
            leaving.push_back(correction.row);
        }
        if (isDue(correction) && isAnswer(correction.label)) {
            answered.push_back(correction.row);
            targets.push_back(correction.label == Label::Positive ? 1 : 0);
        }
    }
    if (std::ssize(leaving) == m_pool.size(0)) {
        throw std::runtime_error("Every image of the pool is labelled or vetoed, so there is "
                                 "nothing left to learn from.");
    }
    m_negatives = std::ranges::count(targets, 0.0F);
    m_unlabeled = m_pool.new_ones(m_pool.size(0))
                      .index_fill(0, indexTensor(leaving, m_pool), 0)
                      .nonzero()
                      .flatten();
    m_features = m_pool.index_select(0, indexTensor(answered, m_pool));
    m_targets = at::tensor(targets, at::kFloat).unsqueeze(1).to(m_pool.device());
    return true;
}

std::pair<Tensor, Tensor> Answers::batch(Sampler& sampler) const
{
    constexpr std::int64_t kMax = 512;
    if (m_targets.size(0) <= kMax) {
        return {m_features, m_targets};
    }
    const Tensor rows = sampler.indices(m_targets.size(0), kMax);
    return {m_features.index_select(0, rows), m_targets.index_select(0, rows)};
}

Tensor Answers::negatives() const
{
    return m_features.index_select(0, m_targets.flatten().eq(0).nonzero().flatten());
}

double Answers::priorAmongUnlabeled(double prior) const
{
    const auto size = static_cast<double>(m_pool.size(0));
    return std::min(1.0, prior * size / (size - static_cast<double>(m_negatives)));
}

} // namespace kindred
