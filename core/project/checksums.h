#pragma once

// The checksums in a project file. A statement that changes a label or a run sets its checksum to
// NULL, and the row is sealed again in the same transaction. All throw as `Database::run` does.

#include "project/database.h"

#include <QSet>

namespace kindred {

/// CBOR with its CRC-32 after it, as one more CBOR item that a reader may ignore.
QByteArray sealed(QByteArray cbor);

void sealLabels(const Database& database);
void sealRuns(const Database& database);

/// The rowids of the labels that differ from their checksums.
QSet<qint64> damagedLabelsIn(const Database& database);
/// Reads all of a run, and says whether each part matches its seal.
bool runHasItsSeals(const Database& database, qint64 run);
/// The runs that differ from their checksums. Without `readAll`, only their summaries are checked.
QList<qint64> damagedRunsIn(const Database& database, bool readAll = true);

} // namespace kindred
