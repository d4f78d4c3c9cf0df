#pragma once

#include "compute/result.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace kindred {

enum class Device : std::uint8_t { Cpu, Cuda };

/// The number format of an encoder's matrix products. The residual stream is always fp32.
enum class Precision : std::uint8_t { Fp32, Bf16, Fp16, Int16, Int8 };

/// Why this machine's GPU must not be used. Empty if it is sound, or if there is none. The first
/// call compares it with the CPU, which may take a second or two.
std::string gpuFault();

/// Resolves "auto", "cpu" or "cuda" against this machine. A GPU with a fault counts as none.
Result<Device> chooseDevice(std::string_view name);

/// Resolves "auto" to the fastest format for `device` on this machine, or checks a named one.
Result<Precision> choosePrecision(std::string_view name, Device device);

std::string_view nameOf(Device device);
std::string_view nameOf(Precision precision);

/// "CPU, 8 threads", or the GPU's model.
std::string describeDevice(Device device);

/// Whether networks train there with bf16 products: on a GPU from Ampere on, or a CPU with bf16.
bool trainsInBf16(Device device);

/// Call it before any numerical work. It makes idle threads sleep where they would spin, which on a
/// busy machine keeps the cores from the threads that they wait for and slows training tenfold.
void shareCores();

/// The number of threads that numerical work uses.
int computeThreads();

/// Whether this is an x86 CPU with AVX2 and FMA.
bool hasAvx2();

/// Calls `work` with 0 to count - 1 on those threads. Blocks.
void inParallel(std::int64_t count, const std::function<void(std::int64_t)>& work);

} // namespace kindred
