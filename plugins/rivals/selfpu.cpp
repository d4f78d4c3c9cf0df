#include "rivals/selfpu.h"

#include "rivals/risks.h"

namespace kindred::rivals {
namespace {

constexpr std::array kPaces{0.4, 0.6};
constexpr double kTeacherDecay = 0.999;
constexpr double kConsistency = 0.3;
constexpr double kAgreement = 0.1;
/// The trusted set grows over this part of the training.
constexpr double kGrowthStart = 0.2;
constexpr double kGrowthEnd = 0.7;

} // namespace

Loss studentLoss(const Minibatch& batch, const Opinions& logits, double share)
{
    const auto size = static_cast<double>(batch.unlabeled);
    const auto high = static_cast<std::int64_t>(share * size * batch.prior);
    const auto low = static_cast<std::int64_t>(share * size * (1 - batch.prior));
    const std::int64_t end = batch.unlabeled - high;
    const Tensor order = batch.ofU(logits.student).detach().argsort();
    const auto sorted = [&](const Tensor& f) { return batch.ofU(f).index_select(0, order); };
    const Tensor f = sorted(logits.student);
    const Tensor taught = sorted(logits.teacher).sigmoid();
    const Tensor risk = nnpu(batch.ofP(logits.student), f.slice(0, low, end), batch.prior).total;

    // A soft target lies halfway between the image's end of the ranking and the teacher's score.
    const Tensor trusted = (crossEntropy(f, taught / 2).slice(0, 0, low).sum() +
                            crossEntropy(f, (taught + 1) / 2).slice(0, end).sum()) /
                           std::max<std::int64_t>(1, low + high);
    const Tensor consistency =
        (logits.student.sigmoid() - logits.teacher.sigmoid()).square().mean();
    // In nnPU, an unlabeled image's own loss is its score.
    const Tensor s = f.sigmoid().slice(0, low, end);
    const Tensor apart = (s - sorted(logits.peer).detach().sigmoid().slice(0, low, end)).square();
    const Tensor mutual = (apart * (apart < kAgreement * s)).mean();
    return {risk + trusted + kConsistency * consistency + mutual,
            {{"nnPU", risk}, {"trusted", trusted}, {"teacher", consistency}, {"students", mutual}}};
}

SelfPu::SelfPu(const Network& second)
    : m_second(second), m_teachers{second.frozenCopy(), second.frozenCopy()}, m_steps(at::zeros({}))
{
}

Loss SelfPu::loss(const Minibatch& batch, const Network& network, Sampler&)
{
    // Until it has seen a thousand steps, a teacher is their plain mean.
    const double follow = std::max(1 - kTeacherDecay, 1 / (m_steps += 1).item<double>());
    m_teachers[0].moveTowards(network, follow);
    m_teachers[1].moveTowards(m_second, follow);
    const std::array students{batch.pass.logits, m_second(batch.x).logits};
    const double grown =
        std::clamp((batch.progress - kGrowthStart) / (kGrowthEnd - kGrowthStart), 0.0, 1.0);
    const auto lossOf = [&](std::size_t i) {
        return studentLoss(batch,
                           {students.at(i), m_teachers.at(i)(batch.x).logits, students.at(1 - i)},
                           grown * kPaces.at(i));
    };
    Loss both = lossOf(0);
    both.total = both.total + lossOf(1).total;
    return both;
}

std::vector<Tensor> SelfPu::state() const
{
    std::vector<Tensor> tensors{m_steps};
    for (const Network& teacher : m_teachers) {
        std::ranges::copy(teacher.state(), std::back_inserter(tensors));
    }
    return tensors;
}

} // namespace kindred::rivals
