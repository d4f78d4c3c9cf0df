#pragma once

#include "base/errors.h"

#include <QStringList>

namespace kindred {

/// An XMP packet in which, of all `keywords`, Kindred has given the image those that are `wanted`.
/// All else stays, and so does a keyword that something else put there. An empty `packet` starts a
/// new one. The result is `packet` itself if nothing changes. The error is a short reason.
Result<QByteArray> withKeywords(const QByteArray& packet, const QStringList& keywords,
                                const QStringList& wanted);

} // namespace kindred
