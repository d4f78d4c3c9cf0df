#pragma once

#include <QByteArrayView>

namespace kindred {

/// The mean step of a JPEG file's first quantisation table, which rises with its compression: about
/// 6 at quality 95 and 58 at quality 50. It is 0 for any other file.
double quantizationStep(QByteArrayView file);

} // namespace kindred
