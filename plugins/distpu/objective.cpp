#include "distpu/objective.h"

#include "compute/training/objective.h"

#include <algorithm>

namespace kindred::distpu {
namespace {

Tensor clamped(const Tensor& logits)
{
    return logits.clamp(-10, 10);
}

/// Zero where `rows` selects nothing.
Tensor meanOver(const Tensor& rows, const Tensor& values)
{
    return (values * rows).sum(0) / rows.sum(0).clamp_min(1);
}

Tensor entropy(const Tensor& f)
{
    return crossEntropy(f, f.sigmoid());
}

} // namespace

Tensor Mixup::mixed(const Tensor& x) const
{
    return at::lerp(x.index_select(0, partners), x, std::max(lambda, 1 - lambda));
}

Tensor Terms::total(const Weights& weights) const
{
    const Tensor loss =
        alignment + weights.mu * entropy + weights.nu * mixup + weights.gamma * mixedEntropy;
    return (answers.defined() ? loss + answers : loss).sum();
}

Tensor scores(const Tensor& logits)
{
    return clamped(logits).sigmoid();
}

Terms objective(const Batch& batch, double prior, const std::optional<Mixup>& mixup)
{
    const Tensor f = clamped(batch.logits);
    const Tensor s = f.sigmoid();
    const Tensor none = f.new_zeros(f.size(1));
    Terms terms{meanOver(batch.positive, s - 1).abs() +
                    meanOver(batch.unlabeled, s - prior).abs() / (2 * prior),
                meanOver(batch.unlabeled, entropy(f)), none, none};
    if (mixup) {
        const Tensor fMixed =
            clamped(mixup->logits.defined() ? mixup->logits : mixup->mixed(batch.logits));
        // Cross-entropy is linear in its target, so l BCE(t1) + (1 - l) BCE(t2) is one term.
        terms.mixup =
            crossEntropy(fMixed, mixup->mixed(at::maximum(mixup->targets, batch.positive))).mean(0);
        terms.mixedEntropy = entropy(fMixed).mean(0);
    }
    return terms;
}

Tensor answerLoss(const Tensor& logits, const Tensor& targets)
{
    // Unclamped, or an answer that the model contradicts most firmly would have no gradient.
    return targets.size(0) == 0 ? Tensor() : crossEntropy(logits, targets).mean(0);
}

void LossLog::add(const Terms& terms)
{
    const at::NoGradGuard noGradient;
    m_terms.push_back(at::stack({terms.alignment, terms.entropy, terms.mixup, terms.mixedEntropy}));
    if (terms.answers.defined()) {
        m_answers.push_back(terms.answers[0]);
    }
}

std::vector<std::pair<std::string, double>> LossLog::take()
{
    const auto mean = toVector(at::stack(std::exchange(m_terms, {})).mean(0).select(1, 0));
    std::vector<std::pair<std::string, double>> means{{"alignment", mean[0]},
                                                      {"entropy", mean[1]},
                                                      {"mixup", mean[2]},
                                                      {"mixed entropy", mean[3]}};
    if (!m_answers.empty()) {
        means.emplace_back("your labels",
                           at::stack(std::exchange(m_answers, {})).mean().item<double>());
    }
    return means;
}

} // namespace kindred::distpu
