#include "compute/device.h"

#include "compute/selfcheck.h"
#include "platform/native/hardware.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <torch/cuda.h>

#include <array>
#include <atomic>
#include <format>

// LLVM's and Intel's OpenMP have this. It is null on others.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void kmp_set_defaults(const char* settings);

namespace kindred {
namespace {

Precision fastestOnCpu()
{
    if (hasAmx()) {
        return Precision::Bf16;
    }
    // Elsewhere int16 runs at least as fast as bf16, and stays closer to fp32.
    return hasAvx2() ? Precision::Int16 : Precision::Fp32;
}

std::string checkGpu()
{
    // A resumed run must repeat itself, and an exported model must score alike on a CPU.
    at::globalContext().setDeterministicCuDNN(true);
    at::globalContext().setAllowTF32CuDNN(false);
    const auto checked = guarded([] { return compareWithCpu(runSelfCheck(at::kCUDA, at::kHalf)); });
    if (checked) {
        return {};
    }
    // CUDA's errors go on with lines of advice for programmers.
    const std::string& cause = checked.error().message;
    return cause.substr(0, cause.find('\n'));
}

} // namespace

std::string gpuFault()
{
    static const std::string fault = torch::cuda::is_available() ? checkGpu() : std::string();
    return fault;
}

Result<Device> chooseDevice(std::string_view name)
{
    if (name == "cpu") {
        return Device::Cpu;
    }
    if (name != "auto" && name != "cuda") {
        return usageError(std::format("Unknown device \"{}\": use auto, cpu or cuda.", name));
    }
    if (torch::cuda::is_available() && gpuFault().empty()) {
        return Device::Cuda;
    }
    if (name == "auto") {
        return Device::Cpu;
    }
    if (!gpuFault().empty()) {
        return failure("The GPU failed Kindred's check, so use --device cpu or auto. " +
                       gpuFault());
    }
    return failure("No CUDA GPU is available: this machine has none, or Kindred was built on "
                   "a LibTorch without CUDA. Use --device cpu or auto.");
}

Result<Precision> choosePrecision(std::string_view name, Device device)
{
    if (name == "auto") {
        // Every CUDA GPU has fp16, while bf16 needs a recent one.
        return device == Device::Cuda ? Precision::Fp16 : fastestOnCpu();
    }
    if (name.starts_with("int") && (device != Device::Cpu || !hasAvx2())) {
        return failure(std::format("precision={} runs only on a CPU with AVX2.", name));
    }
    for (const auto known :
         {Precision::Fp32, Precision::Bf16, Precision::Fp16, Precision::Int16, Precision::Int8}) {
        if (name == nameOf(known)) {
            return known;
        }
    }
    return usageError(
        std::format("Unknown precision \"{}\": use auto, fp32, bf16, fp16, int16 or int8.", name));
}

std::string_view nameOf(Device device)
{
    return device == Device::Cuda ? "cuda" : "cpu";
}

std::string_view nameOf(Precision precision)
{
    switch (precision) {
    case Precision::Bf16:
        return "bf16";
    case Precision::Fp16:
        return "fp16";
    case Precision::Int16:
        return "int16";
    case Precision::Int8:
        return "int8";
    case Precision::Fp32:
        break;
    }
    return "fp32";
}

std::string describeDevice(Device device)
{
    if (device == Device::Cuda) {
        return gpuModel();
    }
    return std::format("CPU, {} thread{}", computeThreads(), computeThreads() == 1 ? "" : "s");
}

bool trainsInBf16(Device device)
{
    return device == Device::Cuda
               ? at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8()
               : at::hasMKLDNN() && hasAvx512Bf16();
}

void shareCores()
{
    if (kmp_set_defaults != nullptr) {
        kmp_set_defaults("KMP_BLOCKTIME=0");
    }
}

bool hasAvx2()
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

int computeThreads()
{
    return at::get_num_threads();
}

void inParallel(std::int64_t count, const std::function<void(std::int64_t)>& work)
{
    std::atomic<std::int64_t> next = 0;
    at::parallel_for(0, computeThreads(), 1, [&](std::int64_t, std::int64_t) {
        for (std::int64_t index = next++; index < count; index = next++) {
            work(index);
        }
    });
}

} // namespace kindred
