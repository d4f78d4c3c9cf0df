#pragma once

#include <QByteArray>
#include <QStringList>

#include <functional>

namespace kindred {

struct CsvRow {
    /// Trimmed, unless they were quoted. None for an empty line, and no more than Excel has
    /// columns.
    QStringList cells{};
    /// Where it starts, from 1.
    qsizetype line = 1;
};

/// Hands `take` each row of UTF-8 text, until it returns false. Returns the line of a quote that is
/// never closed, or 0.
qsizetype readCsv(QByteArrayView text, char delimiter,
                  const std::function<bool(const CsvRow&)>& take);

/// One comma-separated line of UTF-8, quoted where needed.
QByteArray csvLine(const QStringList& cells);

/// A relative path, with ./ in front if a spreadsheet would take it for a formula.
QString csvPath(const QString& path);

/// Any other text of a user's, with an apostrophe in front in that case, and the reverse.
QString csvText(const QString& text);
QString fromCsvText(const QString& cell);

} // namespace kindred
