#pragma once

#include "project/watchledger.h"

namespace kindred {

/// Writes a CSV file with a row for each image of the watch, in the order of their coming.
Result<> writeWatchRecord(const QString& file, const WatchLedger& ledger, const Watch& watch);

} // namespace kindred
