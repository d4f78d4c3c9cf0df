#pragma once

// How a project stores the parts of a watch: as Qt's data stream of their fields, with a checksum.

#include "results/watch.h"

namespace kindred {

QByteArray encodeWatchPart(const WatchState& state);
QByteArray encodeWatchPart(const FolderTrail& trail);
QByteArray encodeWatchPart(const AcceptedChange& change);

/// Each is false if the bytes are damaged.
bool decodeWatchPart(const QByteArray& bytes, WatchState& state);
bool decodeWatchPart(const QByteArray& bytes, FolderTrail& trail);
bool decodeWatchPart(const QByteArray& bytes, AcceptedChange& change);

} // namespace kindred
