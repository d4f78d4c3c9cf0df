#pragma once

// Telling a sound project file from a damaged one.

#include "project/database.h"
#include "project/run.h"

namespace kindred {

/// CBOR with its CRC-32 after it, as one more CBOR item that a reader may ignore.
QByteArray sealed(QByteArray cbor);

/// Reads the whole file. The error says that it is damaged, and where.
Result<> checkSound(const Database& database);

/// Whether every index in a run that was read from a file leads somewhere.
bool isConsistent(const Run& run);

} // namespace kindred
