#pragma once

#include "compute/result.h"

#include <QString>

namespace kindred {

/// The folder of a public image set, such as "eurosat". KINDRED_TEST_DATA holds it as a folder, or
/// as NAME.tar.xz, which is then unpacked into the cache once. "fashion-mnist" is cut from the
/// set's own files in KINDRED_FASHION_MNIST.
Result<QString> imageSet(const QString& name);

} // namespace kindred
