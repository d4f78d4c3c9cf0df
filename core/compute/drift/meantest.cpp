#include "compute/drift/meantest.h"

#include "compute/training/sampler.h"

namespace kindred {

double meanTest(const Tensor& first, const Tensor& second)
{
    constexpr std::size_t kOrders = 1000;
    // Orders that give the same sets must count as equal.
    constexpr double kRounding = 1e-4;
    const auto evenly = [](const Tensor& rows) {
        return rows.new_ones(rows.size(0)) / rows.size(0);
    };
    Tensor rows = at::cat({first, second});
    rows -= rows.mean(0);
    std::vector<Tensor> orders{at::cat({evenly(first), -evenly(second)})};
    Sampler sampler(0, rows.device());
    while (orders.size() < kOrders) {
        orders.push_back(orders.front().take(sampler.permutation(rows.size(0))));
    }
    const Tensor weights = at::stack(orders);
    const Tensor statistics =
        weights.mm(rows).square().sum(1) - weights.square().mv(rows.square().sum(1));
    return statistics.ge(statistics[0] - kRounding * statistics[0].abs()).sum().item<double>() /
           kOrders;
}

} // namespace kindred
