#pragma once

#include "compute/encoders/vitconfig.h"
#include "compute/result.h"

#include <QByteArrayView>

namespace kindred {

/// Finds the tensors in a safetensors file's bytes, which must outlive the result. The error
/// completes the sentence "The file cannot be used: ".
Result<Weights> parseSafetensors(QByteArrayView file);

} // namespace kindred
