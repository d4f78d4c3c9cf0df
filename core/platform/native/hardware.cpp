#include "platform/native/hardware.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace kindred {

#ifdef __x86_64__

namespace {

bool isAllowed(const char* variable)
{
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment while threads run.
    const char* value = std::getenv(variable);
    return value == nullptr || *value != '0';
}

} // namespace

bool hasAvx512()
{
    static const bool usable = __builtin_cpu_supports("avx512bw") && isAllowed("KINDRED_AVX512");
    return usable;
}

bool hasAvx512Bf16()
{
    return hasAvx512() && __builtin_cpu_supports("avx512bf16");
}

bool hasVnni()
{
    static const bool usable =
        (__builtin_cpu_supports("avx512vnni") || __builtin_cpu_supports("avxvnni")) &&
        isAllowed("KINDRED_AVX512");
    return usable;
}

bool hasAmx()
{
    // Linux's ARCH_REQ_XCOMP_PERM for XFEATURE_XTILEDATA, which older headers lack.
    constexpr long kAskFor = 0x1023;
    constexpr long kTileData = 18;
    static const bool granted = hasAvx512Bf16() && isAllowed("KINDRED_AMX") &&
                                syscall(SYS_arch_prctl, kAskFor, kTileData) == 0;
    return granted;
}

#else

bool hasAvx512()
{
    return false;
}

bool hasAvx512Bf16()
{
    return false;
}

bool hasVnni()
{
    return false;
}

bool hasAmx()
{
    return false;
}

#endif

std::string gpuModel()
{
    // LibTorch's own answer would need CUDA's headers.
    using NameOf = int (*)(char*, int, int);
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto getName =
        reinterpret_cast<NameOf>(driver == nullptr ? nullptr : dlsym(driver, "cuDeviceGetName"));
    std::array<char, 256> name{};
    return getName != nullptr && getName(name.data(), name.size(), 0) == 0 ? name.data()
                                                                           : "CUDA GPU";
}

} // namespace kindred
