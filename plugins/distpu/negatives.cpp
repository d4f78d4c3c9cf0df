#include "distpu/negatives.h"

#include <algorithm>

namespace kindred::distpu {
namespace {

/// The whole pool weighs as much as this many answers.
constexpr double kPoolWeight = 100;
constexpr double kRidge = 10;
/// The time grows with the cube of this.
constexpr std::int64_t kMaxOfEach = 256;

Tensor thinned(const Tensor& rows)
{
    return rows.slice(0, 0, rows.size(0), (rows.size(0) - 1) / kMaxOfEach + 1);
}

} // namespace

double disputedPrior(double prior, std::int64_t picks, std::int64_t rejected, std::int64_t poolSize)
{
    const double hitRate = static_cast<double>(picks) / static_cast<double>(picks + rejected);
    const double known =
        std::min(prior, static_cast<double>(picks) / static_cast<double>(poolSize));
    return prior - (prior - known) * (1 - hitRate * hitRate);
}

Tensor learnsAnswers(const Tensor& negative, std::int64_t heads)
{
    const Tensor leftOutBy = (negative.cumsum(0) - 1) % std::max<std::int64_t>(1, heads - 1) + 1;
    return ~negative | leftOutBy.ne(at::arange(heads, negative.device()));
}

Tensor learnsNegatives(const Tensor& negatives, std::int64_t heads)
{
    return learnsAnswers(negatives.new_ones({negatives.size(0), 1}, at::kBool), heads);
}

Tensor answerDirections(const FeatureSpace& space, const Tensor& learns, const Tensor& negatives)
{
    const Tensor rejected = thinned(negatives);
    const Tensor answers = at::cat({thinned(space.positives()), rejected});
    const Tensor targets =
        at::constant_pad_nd(thinned(learns).t(), {0, rejected.size(0)}).unsqueeze(2);
    // Solved among the answers, which are fewer than the features. An answer that a head leaves out
    // has a row and a column of zeros.
    const Tensor basis = space.whiten(answers.t(), kRidge) / kPoolWeight;
    const Tensor used =
        at::cat({thinned(learns), thinned(learnsNegatives(negatives, learns.size(1)))})
            .t()
            .unsqueeze(2);
    const Tensor kernel =
        used * answers.mm(basis) * used.mT() + at::eye(answers.size(0), answers.options());
    return basis.mm(at::linalg_solve(kernel, targets).squeeze(2).t());
}

} // namespace kindred::distpu
