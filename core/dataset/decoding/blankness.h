#pragma once

#include <QByteArray>

namespace kindred {

/// Whether an image shows nothing: each band has one value, or only a sensor's white noise. The
/// faintest spot or slope that stands out from that noise is something.
bool isBlank(const QByteArray& bytes);

} // namespace kindred
