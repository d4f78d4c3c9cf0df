#pragma once

// What the mathematics asks of the system. This folder needs no Qt.

#include <string>

namespace kindred {

/// Whether this is an x86 CPU with AVX-512. KINDRED_AVX512=0 makes it false, to test other paths.
bool hasAvx512();
bool hasAvx512Bf16();
/// Whether the CPU has VNNI, of either width. KINDRED_AVX512=0 makes it false too.
bool hasVnni();
/// Whether the CPU has AMX, and the system lets this process use it. KINDRED_AMX=0 makes it false.
bool hasAmx();

/// The model of the first CUDA GPU, once LibTorch has started its driver.
std::string gpuModel();

} // namespace kindred
