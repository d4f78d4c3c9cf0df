#pragma once

// The tables of a project file, and the steps from each format to the next. docs/formats.md
// describes the present one.

#include "project/database.h"

namespace kindred {

constexpr int kProjectFormat = 4;

/// The file's format. Fails if it is another program's, or from a newer Kindred.
Result<int> formatOf(const Database& database);

/// Gives an empty file the tables of `format`. It does nothing where another process has got there
/// first.
Result<> createSchema(const Database& database, int format = kProjectFormat);

/// Brings the file to `kProjectFormat`, whole or not at all.
Result<> migrate(const Database& database);

} // namespace kindred
