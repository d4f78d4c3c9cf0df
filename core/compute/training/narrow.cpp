#include "compute/training/narrow.h"

#include "compute/fastpaths.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <numeric>

namespace kindred {
namespace {

constexpr std::int64_t kLanes = 8;
constexpr std::int64_t kHeadsAtOnce = 6;
constexpr std::int64_t kRowsAtOnce = 4;
/// Less work than this is not worth waking a thread for.
constexpr std::int64_t kChunkRows = 4096;

bool suitsKernels(const Tensor& x)
{
    return x.is_cpu() && x.scalar_type() == at::kFloat && x.is_contiguous() &&
           x.size(1) % kLanes == 0 && hasAvx2() && usesFastPath(FastPath::NarrowProducts);
}

Tensor gathered(const Tensor& x, const Tensor& rows)
{
    return rows.defined() ? x.index_select(0, rows) : x;
}

/// The chosen rows of a tensor that outlives it.
struct Rows {
    Rows(const Tensor& x, const Tensor& rows)
        : data(x.const_data_ptr<float>()), width(x.size(1)),
          count((rows.defined() ? rows : x).size(0)),
          chosen(rows.defined() ? rows.const_data_ptr<std::int64_t>() : nullptr)
    {
    }

    /// Past the end it gives the last.
    const float* operator[](std::int64_t i) const
    {
        i = std::min(i, count - 1);
        return data + width * (chosen == nullptr ? i : chosen[i]);
    }

    const float* data;
    std::int64_t width;
    std::int64_t count;
    const std::int64_t* chosen;
};

#ifdef __x86_64__

[[gnu::target("avx2,fma")]] void dotRow(const Rows& x, std::int64_t i, const Rows& heads,
                                        float* out)
{
    struct Sum {
        const float* head;
        __m256 lanes;
    };
    const float* row = x[i];
    const float* next = x[i + 1];
    for (std::int64_t first = 0; first < heads.count; first += kHeadsAtOnce) {
        std::array<Sum, kHeadsAtOnce> sums{};
        for (std::int64_t h = 0; h < kHeadsAtOnce; ++h) {
            sums[h].head = heads[first + h];
        }
        for (std::int64_t j = 0; j < x.width; j += kLanes) {
            __builtin_prefetch(next + j);
            const __m256 values = _mm256_loadu_ps(row + j);
#pragma GCC unroll 6
            for (Sum& sum : sums) {
                sum.lanes += values * _mm256_loadu_ps(sum.head + j);
            }
        }
        for (std::int64_t h = 0; h < std::min(kHeadsAtOnce, heads.count - first); ++h) {
            std::array<float, kLanes> lanes{};
            _mm256_storeu_ps(lanes.data(), sums[h].lanes);
            out[first + h] = std::reduce(lanes.begin(), lanes.end());
        }
    }
}

/// Adds four rows from `first` on to each head's row of `sums`.
[[gnu::target("avx2,fma")]] void addRows(const Rows& x, std::int64_t first, const Rows& factors,
                                         float* sums)
{
    const std::array rows{x[first], x[first + 1], x[first + 2], x[first + 3]};
    for (std::int64_t h = 0; h < factors.width; ++h, sums += x.width) {
        std::array<float, kRowsAtOnce> factor{};
        for (std::int64_t r = 0; r < std::min(kRowsAtOnce, x.count - first); ++r) {
            factor[r] = factors[first + r][h];
        }
        for (std::int64_t j = 0, width = x.width; j < width; j += kLanes) {
            __m256 sum = _mm256_loadu_ps(sums + j);
#pragma GCC unroll 4
            for (std::int64_t r = 0; r < kRowsAtOnce; ++r) {
                sum += factor[r] * _mm256_loadu_ps(rows[r] + j);
            }
            _mm256_storeu_ps(sums + j, sum);
        }
    }
}

#else

// No tensor suits the kernels here, so these are never called.
void dotRow(const Rows&, std::int64_t, const Rows&, float*) {}
void addRows(const Rows&, std::int64_t, const Rows&, float*) {}

#endif

struct NarrowProduct : torch::autograd::Function<NarrowProduct> {
    /// `operands` holds x and the rows, which autograd need not follow.
    static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& weight,
                          const std::pair<Tensor, Tensor>& operands)
    {
        context->save_for_backward({operands.first, operands.second});
        const Rows x(operands.first, operands.second);
        const Tensor byHead = weight.t().contiguous();
        const Rows heads(byHead, {});
        Tensor out = weight.new_empty({x.count, heads.count});
        auto* values = out.mutable_data_ptr<float>();
        at::parallel_for(0, x.count, kChunkRows, [&](std::int64_t first, std::int64_t end) {
            for (std::int64_t i = first; i < end; ++i) {
                dotRow(x, i, heads, values + i * heads.count);
            }
        });
        return out;
    }

    static std::vector<Tensor> backward(torch::autograd::AutogradContext* context,
                                        const std::vector<Tensor>& gradients)
    {
        const auto saved = context->get_saved_variables();
        return {sumOfRows(saved[0], gradients[0], saved[1]), {}};
    }
};

} // namespace

Tensor timesNarrow(const Tensor& x, const Tensor& weight, const Tensor& rows)
{
    return suitsKernels(x) ? NarrowProduct::apply(
                                 weight, std::pair(x, rows.defined() ? rows.contiguous() : rows))
                           : gathered(x, rows).detach().mm(weight);
}

Tensor sumOfRows(const Tensor& x, const Tensor& factors, const Tensor& rows)
{
    if (!suitsKernels(x)) {
        return gathered(x, rows).t().mm(factors).detach();
    }
    const std::array packed{factors.contiguous(), rows.defined() ? rows.contiguous() : rows};
    const Rows weights(packed[0], {});
    const Rows chosen(x, packed[1]);
    // Fixed chunks keep the order of the sums, however many threads there are.
    const Tensor sums = x.new_zeros({chosen.count / kChunkRows + 1, weights.width, chosen.width});
    auto* values = sums.mutable_data_ptr<float>();
    at::parallel_for(0, sums.size(0), 1, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t i = first * kChunkRows; i < std::min(end * kChunkRows, chosen.count);
             i += kRowsAtOnce) {
            addRows(chosen, i, weights, values + i / kChunkRows * sums.stride(0));
        }
    });
    return sums.sum(0).t();
}

} // namespace kindred
