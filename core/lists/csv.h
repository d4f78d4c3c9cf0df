#pragma once

#include <QByteArray>
#include <QStringList>

namespace kindred {

/// Splits UTF-8 text into rows of trimmed cells. An empty line gives an empty row.
QList<QStringList> parseCsv(const QByteArray& text, char delimiter);

/// One comma-separated line of UTF-8, quoted where needed.
QByteArray csvLine(const QStringList& cells);

/// A relative path, with ./ in front if a spreadsheet would take it for a formula.
QString csvPath(const QString& path);

} // namespace kindred
