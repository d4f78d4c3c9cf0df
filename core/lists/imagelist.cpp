#include "lists/imagelist.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/locations.h"
#include "base/words.h"
#include "images/scanner.h"
#include "lists/csv.h"

#include <QDir>
#include <QTextStream>
#include <QUrl>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxListBytes = 256 << 20;
/// The layout is judged on this much of a list's start.
constexpr qsizetype kSampleBytes = 64 << 10;
constexpr qsizetype kUnmatchedShown = 5;
/// No list holds this, so as a delimiter it leaves each line whole.
constexpr char kWholeLines = '\x1f';

/// Finds the files that a cell may mean.
class PathResolver {
public:
    PathResolver(const QString& file, const QStringList& roots) : m_roots(roots), m_bases(roots)
    {
        m_bases << normalPath(QFileInfo(file).absolutePath());
    }

    /// In order of preference, without repeats.
    QStringList filesFor(const QString& cell) const
    {
        const QString path = cell.startsWith("file:"_L1) ? QUrl(cell).toLocalFile() : cell;
        for (const QStringList& bases : {m_bases, {QDir::currentPath()}}) {
            for (const QString& spelling : {path, QString(path).replace(u'\\', u'/')}) {
                if (QStringList files = under(bases, spelling); !files.isEmpty()) {
                    return files;
                }
            }
        }
        return {};
    }

private:
    QStringList under(const QStringList& bases, const QString& path) const
    {
        QStringList files;
        for (const QString& base : bases) {
            const QString file = QDir::cleanPath(QDir(base).absoluteFilePath(path));
            if (QFileInfo(file).isFile()) {
                // Inside the pool a path stays as the scanner spells it, links and all.
                files << (isInsideAny(file, m_roots) ? file : normalPath(file));
            }
        }
        files.removeDuplicates();
        return files;
    }

    QStringList m_roots;
    QStringList m_bases;
};

bool looksLikeImage(const QString& cell)
{
    return cell.contains(u'.') && imageSuffixes().contains(cell.section(u'.', -1).toLower());
}

/// Empty for a word that is no label.
std::optional<Label> labelOf(const QString& cell)
{
    static const QStringList yes = u"1 yes y true t positive"_s.split(u' ');
    static const QStringList no = u"0 no n false f negative"_s.split(u' ');
    QString word = cell.trimmed().toLower();
    bool numeric = false;
    if (const double value = word.replace(u',', u'.').toDouble(&numeric); numeric) {
        word = QString::number(value);
    }
    if (word.isEmpty()) {
        return Label::None;
    }
    if (yes.contains(word)) {
        return Label::Positive;
    }
    return no.contains(word) ? std::optional(Label::Negative) : std::nullopt;
}

struct Table {
    QList<QStringList> rows;
    qsizetype pathColumn = 0;
    /// The first row that names an image. Titles and the header come before it.
    qsizetype firstRow = 0;
    QStringList header;
};

/// The delimiter and column that name the most existing files, or else the most images.
std::pair<char, qsizetype> layoutOf(const QByteArray& text, const PathResolver& resolver)
{
    std::pair<char, qsizetype> layout{kWholeLines, 0};
    std::pair<int, int> best{0, 0};
    for (const char candidate : {',', ';', '\t', '|', kWholeLines}) {
        std::map<qsizetype, std::pair<int, int>> evidence;
        for (const QStringList& row : parseCsv(text.left(kSampleBytes), candidate)) {
            for (qsizetype column = 0; column < row.size(); ++column) {
                evidence[column].first +=
                    resolver.filesFor(row[column].trimmed()).isEmpty() ? 0 : 1;
                evidence[column].second += looksLikeImage(row[column].trimmed()) ? 1 : 0;
            }
        }
        for (const auto& [column, count] : evidence) {
            if (count > best) {
                best = count;
                layout = {candidate, column};
            }
        }
    }
    return layout;
}

Table readTable(const QByteArray& text, const PathResolver& resolver)
{
    const auto [delimiter, pathColumn] = layoutOf(text, resolver);
    Table table;
    table.pathColumn = pathColumn;
    table.rows = parseCsv(text, delimiter);
    for (; table.firstRow < table.rows.size(); ++table.firstRow) {
        const QString cell = table.rows[table.firstRow].value(table.pathColumn).trimmed();
        if (looksLikeImage(cell) || !resolver.filesFor(cell).isEmpty()) {
            break;
        }
        // A row of units or notes may lie between the header and the images.
        if (!cell.isEmpty() && !table.header.contains("label"_L1)) {
            table.header = table.rows[table.firstRow];
            for (QString& name : table.header) {
                name = name.trimmed().toLower();
            }
        }
    }
    return table;
}

/// The columns that hold labels and nothing else.
QList<qsizetype> labelLikeColumns(const Table& table)
{
    QList<qsizetype> columns;
    const auto body = std::span(table.rows).subspan(table.firstRow);
    for (qsizetype column = 0; column < body.front().size(); ++column) {
        const auto isLabel = [&](const QStringList& row) {
            return labelOf(row.value(column)).has_value();
        };
        const auto isBlank = [&](const QStringList& row) { return row.value(column).isEmpty(); };
        if (std::ranges::all_of(body, isLabel) && !std::ranges::all_of(body, isBlank)) {
            columns << column;
        }
    }
    return columns;
}

/// -1 for a plain list of picks.
Result<qsizetype> labelColumnOf(const Table& table, const QString& file, ListUse use)
{
    if (use == ListUse::Reference) {
        return -1;
    }
    for (const auto name : {"label"_L1, "labels"_L1, "truth"_L1}) {
        if (table.header.count(name) > 1) {
            return fail("%1 has several columns named \"%2\". Keep one.", file, name);
        }
        if (table.header.contains(name)) {
            return table.header.indexOf(name);
        }
    }
    const QList<qsizetype> columns = labelLikeColumns(table);
    if (columns.size() == 1 && (use == ListUse::Truth || table.header.isEmpty())) {
        return columns.first();
    }
    if (!columns.isEmpty()) {
        return fail("Column %1 of %2 looks like labels, but is not named so. Give the labels the "
                    "heading \"label\", or remove the column.",
                    QString::number(columns.first() + 1), file);
    }
    if (use == ListUse::Truth) {
        return fail("%1 has no column of labels. It needs the columns path and label (1 or 0).",
                    file);
    }
    return -1;
}

QString describeUnmatched(const QStringList& unmatched, const QString& file)
{
    return u"%1 in %2 matched no file: %3%4"_s.arg(
        countText(unmatched.size(), u"path"_s), file,
        unmatched.mid(0, kUnmatchedShown).join(u", "_s),
        unmatched.size() > kUnmatchedShown ? u", and more."_s : u"."_s);
}

Result<ImageList> readRows(const Table& table, qsizetype labelColumn, const PathResolver& resolver,
                           const QString& file, ListUse use)
{
    ImageList list;
    QStringList unmatched;
    const qsizetype sourceColumn = table.header.indexOf("source"_L1);
    for (qsizetype index = table.firstRow; index < table.rows.size(); ++index) {
        const QStringList& row = table.rows[index];
        const QString line = QString::number(index + 1);
        const QString cell = row.value(table.pathColumn).trimmed();
        const QStringList files = resolver.filesFor(cell);
        if (files.isEmpty()) {
            if (!row.join(QString()).trimmed().isEmpty()) {
                unmatched << u"\"%1\" (line %2)"_s.arg(cell.left(200), line);
            }
            continue;
        }
        // Truth is about the pool, which comes first. A pick may well be the file beside the list.
        if (use != ListUse::Truth && files.size() > 1) {
            return fail("Line %1 of %2 could mean %3 or %4. Give the full path.", line, file,
                        files[0], files[1]);
        }
        const auto label = labelColumn < 0 ? Label::Positive : labelOf(row.value(labelColumn));
        if (!label) {
            return fail(
                "Line %1 of %2 has the label \"%3\". Use 1 or 0, yes or no, or true or false.",
                line, file, row.value(labelColumn));
        }
        if (*label == Label::None) {
            continue;
        }
        if (list.labels.value(files[0], *label) != *label) {
            return fail("Line %1 of %2 contradicts an earlier label for %3.", line, file, cell);
        }
        list.labels.insert(files[0], *label);
        if (const auto origin = originNamed(row.value(sourceColumn))) {
            list.origins.insert(files[0], *origin);
        }
    }
    if (!unmatched.isEmpty()) {
        list.warning = describeUnmatched(unmatched, file);
    }
    if (list.labels.isEmpty()) {
        return fail("%1 gives no usable image. %2", file,
                    unmatched.isEmpty() ? u"Its labels are all blank."_s : list.warning);
    }
    return list;
}

} // namespace

Marks ImageList::marks() const
{
    Marks all = marksOf(labels, Origin::Import);
    for (const auto& [path, origin] : origins.asKeyValueRange()) {
        all[path].origin = origin == Origin::Audit ? Origin::Review : origin;
    }
    return all;
}

Result<ImageList> readImageList(const QString& file, const QStringList& roots, ListUse use)
{
    const auto bytes = readFile(file, kMaxListBytes);
    if (!bytes) {
        return fail("Cannot read %1: %2.", file, messageOf(bytes.error()));
    }
    const PathResolver resolver(file, roots);
    const QString text = QTextStream(*bytes).readAll().replace("\r\n"_L1, "\n"_L1);
    const Table table = readTable(text.toUtf8(), resolver);
    if (table.firstRow == table.rows.size()) {
        return fail("%1 names no image. It should be a UTF-8 or UTF-16 list with one path on each "
                    "line.",
                    file);
    }
    return labelColumnOf(table, file, use).and_then([&](qsizetype labelColumn) {
        return readRows(table, labelColumn, resolver, file, use);
    });
}

} // namespace kindred
