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
/// The runs of which any part differs from its checksum.
QList<qint64> damagedRunsIn(const Database& database);

} // namespace kindred
