#pragma once

#include "watch/watcher.h"

namespace kindred {

/// Makes the images since the standing alarm began the new usual. Both return the event, and may be
/// called while another process watches.
Result<QJsonObject> acceptChange(const WatchRequest& request, const Job& job);
/// Takes the last accepted change out of the reference again.
Result<QJsonObject> revertChange(const WatchRequest& request, const Job& job);

} // namespace kindred
