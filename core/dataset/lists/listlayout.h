#pragma once

// What the start of a list says about its delimiter, header and columns.

#include "dataset/lists/csv.h"
#include "dataset/lists/imagelist.h"
#include "dataset/lists/pathresolver.h"

namespace kindred {

struct ListLayout {
    /// 0 where each line is a path, quotes and all.
    char delimiter = 0;
    qsizetype pathColumn = 0;
    /// Each is -1 if there is none.
    qsizetype labelColumn = -1;
    qsizetype sourceColumn = -1;
    qsizetype groupColumn = -1;
    qsizetype classColumn = -1;
    /// The first line that names an image. Titles and the header come before it.
    qsizetype firstLine = 0;

    /// `text` is the list `file` in UTF-8.
    static Result<ListLayout> of(const QByteArray& text, const QString& file,
                                 const PathResolver& resolver, ListUse use);

    /// As `readCsv`.
    qsizetype read(QByteArrayView text, const std::function<bool(const CsvRow&)>& take) const;
};

/// `Label::None` for a blank, and empty for a word that is no label.
std::optional<Label> labelInCell(const QString& cell);

} // namespace kindred
