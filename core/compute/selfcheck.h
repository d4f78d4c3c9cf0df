#pragma once

// A short run of each kind of work that Kindred gives a GPU, to compare with the CPU's.

#include "compute/tensors.h"

#include <map>
#include <string>

namespace kindred {

/// Results by the name of their work, on the CPU in fp32.
using CheckResults = std::map<std::string, Tensor>;

/// The inputs are the same on every device. The encoder's layers work in `encoderType`. May throw.
CheckResults runSelfCheck(at::Device device, at::ScalarType encoderType);

/// Fails if any result lies over 1% from the CPU's, and names it.
Result<> compareWithCpu(const CheckResults& results);

} // namespace kindred
