#include "dataset/lists/csv.h"

#include <QRegularExpression>
#include <Qt>

#include <csv.h>

using namespace Qt::StringLiterals;

namespace kindred {

namespace {

constexpr qsizetype kMaxColumns = 16'384;

struct Reader {
    const std::function<bool(const CsvRow&)>* take = nullptr;
    CsvRow row{};
    qsizetype breaksInRow = 0;
    bool wanted = true;

    static void addCell(void* text, std::size_t size, void* self)
    {
        auto& reader = *static_cast<Reader*>(self);
        const QByteArrayView cell(static_cast<const char*>(text), static_cast<qsizetype>(size));
        reader.breaksInRow += std::ranges::count(cell, '\n');
        if (reader.row.cells.size() < kMaxColumns) {
            reader.row.cells << QString::fromUtf8(cell);
        }
    }

    static void endRow(int, void* self)
    {
        auto& reader = *static_cast<Reader*>(self);
        reader.wanted = reader.wanted && (*reader.take)(reader.row);
        reader.row = {{}, reader.row.line + 1 + std::exchange(reader.breaksInRow, 0)};
    }
};

} // namespace

qsizetype readCsv(QByteArrayView text, char delimiter,
                  const std::function<bool(const CsvRow&)>& take)
{
    Reader reader{&take};
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, delimiter);
    // It grows a cell's buffer by this much at a time.
    csv_set_blk_size(&parser, 1 << 16);
    csv_parse(&parser, text.data(), text.size(), Reader::addCell, Reader::endRow, &reader);
    // Stray quotes within a cell have passed, and one that swallows the rest must not.
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool closed = csv_fini(&parser, Reader::addCell, Reader::endRow, &reader) == 0;
    csv_free(&parser);
    return closed || !reader.wanted ? 0 : reader.row.line + reader.breaksInRow;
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

QString csvText(const QString& text)
{
    return csvPath(text) == text ? text : u'\'' + text;
}

QString fromCsvText(const QString& cell)
{
    return cell.startsWith(u'\'') && csvText(cell.sliced(1)) == cell ? cell.sliced(1) : cell;
}

} // namespace kindred
