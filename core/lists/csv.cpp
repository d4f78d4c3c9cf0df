#include "lists/csv.h"

#include <QRegularExpression>

#include <csv.h>

using namespace Qt::StringLiterals;

namespace kindred {

QList<QStringList> parseCsv(const QByteArray& text, char delimiter)
{
    using Table = QList<QStringList>;
    const auto addCell = [](void* cell, std::size_t size, void* table) {
        static_cast<Table*>(table)->last()
            << QString::fromUtf8(static_cast<const char*>(cell), static_cast<qsizetype>(size));
    };
    const auto endRow = [](int, void* table) { static_cast<Table*>(table)->emplaceBack(); };

    Table rows(1);
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, delimiter);
    csv_parse(&parser, text.data(), text.size(), addCell, endRow, &rows);
    csv_fini(&parser, addCell, endRow, &rows);
    csv_free(&parser);
    rows.removeLast();
    return rows;
}

QByteArray csvLine(const QStringList& cells)
{
    static const QRegularExpression special(uR"([",;\t\r\n]|^ | $)"_s);
    QStringList written;
    for (QString cell : cells) {
        written << (cell.contains(special) ? u'"' + cell.replace(u'"', u"\"\""_s) + u'"' : cell);
    }
    return written.join(u',').toUtf8() + '\n';
}

QString csvPath(const QString& path)
{
    static const QRegularExpression formula(uR"(^(\s|[=+@-]))"_s);
    return path.contains(formula) ? u"./"_s + path : path;
}

} // namespace kindred
