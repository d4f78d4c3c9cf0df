#pragma once

#include "platform/native/hardware.h"

#include <cstdint>

namespace kindred {

/// Adding 1.5 * 2^23 rounds to a whole number, which is left in the low bits.
constexpr float kRounder = 12582912;

#ifdef __x86_64__

template <typename Work>
[[gnu::target("avx512f,avx512bw,fma"), gnu::flatten]] auto onAvx512(const Work& work)
{
    return work();
}

template <typename Work>
[[gnu::target("avx2,fma"), gnu::flatten]] auto onAvx2(const Work& work)
{
    return work();
}

/// Has the compiler vectorise `work` for both kinds of CPU, and runs the one for this.
template <typename Work>
auto vectorised(const Work& work)
{
    static const bool wide = hasAvx512();
    return wide ? onAvx512(work) : onAvx2(work);
}

/// The same for `work` whose template takes the number of floats in a register.
template <typename Work>
void vectorisedBy(const Work& work)
{
    hasAvx512() ? onAvx512([&] { work.template operator()<16>(); })
                : onAvx2([&] { work.template operator()<8>(); });
}

#else

template <typename Work>
auto vectorised(const Work& work)
{
    return work();
}

template <typename Work>
void vectorisedBy(const Work& work)
{
    work.template operator()<4>();
}

#endif

/// Calls `work` for each i below `size`. No call may read what another writes.
template <typename Work>
void forEach(std::int64_t size, const Work& work)
{
    const std::int64_t body = size / 32 * 32;
#pragma omp simd simdlen(32)
    for (std::int64_t i = 0; i < body; ++i) {
        work(i);
    }
#pragma omp simd simdlen(16)
    for (std::int64_t i = body; i < size; ++i) {
        work(i);
    }
}

} // namespace kindred
