#include "dataset/lists/listlayout.h"

#include "base/errors.h"
#include "dataset/scanner.h"

#include <QList>
#include <Qt>

#include <algorithm>
#include <map>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The layout is judged on this much of a list's start.
constexpr qsizetype kSampleBytes = 64 << 10;
constexpr qsizetype kSampleRows = 500;
/// No list holds this, so as a delimiter it leaves each line whole, apart from its quotes.
constexpr char kWholeLines = '\x1f';

bool looksLikeImage(QString cell)
{
    const QString file = fileOf(cell.remove(u'\'').remove(u'"').trimmed());
    return hasImageOrVideoSuffix(file);
}

/// The first rows under one delimiter.
struct FirstRows {
    ListLayout layout;
    QList<CsvRow> rows{};
    /// For each column, how many files and how many images it names.
    std::map<qsizetype, std::pair<int, int>> evidence{};
    /// In lower case.
    QStringList header{};

    FirstRows(const QByteArray& text, char delimiter, const PathResolver& resolver)
        : layout{delimiter}
    {
        const qsizetype end =
            text.size() <= kSampleBytes ? text.size() : text.lastIndexOf('\n', kSampleBytes) + 1;
        layout.read(QByteArrayView(text).first(end), [&](const CsvRow& row) {
            for (qsizetype column = 0; column < row.cells.size(); ++column) {
                evidence[column].first += resolver.filesFor(row.cells[column]).isEmpty() ? 0 : 1;
                evidence[column].second += looksLikeImage(row.cells[column]) ? 1 : 0;
            }
            if (!row.cells.join(QString()).isEmpty()) {
                rows << row;
            }
            return rows.size() < kSampleRows;
        });
        const auto most =
            std::ranges::max_element(evidence, {}, [](const auto& entry) { return entry.second; });
        layout.pathColumn = most == evidence.end() ? 0 : most->first;
    }

    std::pair<int, int> strength() const
    {
        return evidence.empty() ? std::pair(0, 0) : evidence.at(layout.pathColumn);
    }

    /// Leaves the rows from the first image on.
    void takeHeader(const PathResolver& resolver)
    {
        for (; !rows.isEmpty(); rows.removeFirst()) {
            const QString cell = rows.first().cells.value(layout.pathColumn);
            if (looksLikeImage(cell) || !resolver.filesFor(cell).isEmpty()) {
                layout.firstLine = rows.first().line;
                return;
            }
            // A row of units or notes may lie between the header and the images.
            if (!cell.trimmed().isEmpty() && !header.contains("label"_L1) &&
                !header.contains("class"_L1) && !header.contains("species"_L1)) {
                header = rows.first().cells;
                for (QString& name : header) {
                    name = name.trimmed().toLower();
                }
            }
        }
    }
};

/// A table may name other images too, such as each one's mask.
Result<qsizetype> pathColumnOf(const FirstRows& sample, const QString& file,
                               const PathResolver& resolver)
{
    const qsizetype named = sample.header.indexOf("path"_L1);
    if (named >= 0 && sample.evidence.at(named).first > 0) {
        return named;
    }
    const qsizetype chosen = sample.layout.pathColumn;
    const CsvRow& row = sample.rows.first();
    const QStringList files = resolver.filesFor(row.cells.value(chosen));
    for (qsizetype column = chosen + 1; column < row.cells.size(); ++column) {
        const QStringList others = resolver.filesFor(row.cells[column]);
        if (sample.evidence.at(column) == sample.strength() && !others.isEmpty() &&
            !files.contains(others.first())) {
            return fail("Line %1 of %2 names an image in both column %3 and column %4. Give the "
                        "right one the heading \"path\".",
                        QString::number(row.line), file, QString::number(chosen + 1),
                        QString::number(column + 1));
        }
    }
    return chosen;
}

/// The columns that hold labels and nothing else.
QList<qsizetype> labelLikeColumns(const FirstRows& sample)
{
    QList<qsizetype> columns;
    for (const qsizetype column : std::views::keys(sample.evidence)) {
        const auto isLabel = [&](const CsvRow& row) {
            return labelInCell(row.cells.value(column)).has_value();
        };
        const auto isBlank = [&](const CsvRow& row) { return row.cells.value(column).isEmpty(); };
        if (std::ranges::all_of(sample.rows, isLabel) &&
            !std::ranges::all_of(sample.rows, isBlank)) {
            columns << column;
        }
    }
    return columns;
}

Result<qsizetype> labelColumnOf(const FirstRows& sample, const QString& file, ListUse use)
{
    if (use != ListUse::Picks && use != ListUse::Truth) {
        return -1;
    }
    const QString line = QString::number(sample.layout.firstLine);
    for (const auto name : {"label"_L1, "labels"_L1, "truth"_L1}) {
        if (sample.header.count(name) > 1) {
            return fail(
                "The header above line %1 of %2 has several columns named \"%3\". Keep one.", line,
                file, name);
        }
        if (sample.header.contains(name)) {
            return sample.header.indexOf(name);
        }
    }
    const QList<qsizetype> columns = labelLikeColumns(sample);
    if (columns.size() == 1 && (use == ListUse::Truth || sample.header.isEmpty())) {
        return columns.first();
    }
    if (!columns.isEmpty()) {
        return fail("From line %1 on, column %2 of %3 looks like labels, but is not named so. Give "
                    "the labels the heading \"label\", or remove the column.",
                    line, QString::number(columns.first() + 1), file);
    }
    if (use == ListUse::Truth) {
        return fail("From line %1 on, %2 has no column of labels. It needs the columns path and "
                    "label (1 or 0).",
                    line, file);
    }
    return -1;
}

Result<qsizetype> groupColumnOf(const FirstRows& sample, qsizetype pathColumn, const QString& file)
{
    if (sample.header.count("group"_L1) == 1) {
        return sample.header.indexOf("group"_L1);
    }
    if (sample.evidence.size() == 2) {
        return 1 - pathColumn;
    }
    return fail("From line %1 on, %2 needs the columns path and group, with one of each name.",
                QString::number(sample.layout.firstLine), file);
}

Result<qsizetype> classColumnOf(const FirstRows& sample, qsizetype pathColumn, const QString& file)
{
    for (const auto name : {"class"_L1, "label"_L1, "species"_L1, "category"_L1}) {
        if (sample.header.contains(name)) {
            return sample.header.count(name) == 1
                       ? Result<qsizetype>(sample.header.indexOf(name))
                       : fail("%1 has several columns named \"%2\". Keep one.", file, name);
        }
    }
    QList<qsizetype> others;
    for (const qsizetype column : std::views::keys(sample.evidence)) {
        const auto isBlank = [&](const CsvRow& row) { return row.cells.value(column).isEmpty(); };
        if (column != pathColumn && !std::ranges::all_of(sample.rows, isBlank)) {
            others << column;
        }
    }
    if (others.size() == 1) {
        return others.first();
    }
    return fail("From line %1 on, %2 needs a column of paths and one of class names. Give that one "
                "the heading \"class\".",
                QString::number(sample.layout.firstLine), file);
}

} // namespace

std::optional<Label> labelInCell(const QString& cell)
{
    // Excel saves TRUE and FALSE in its own language.
    static const QStringList yes =
        u"1 yes y true t positive wahr vrai verdadero vero waar verdadeiro"_s.split(u' ');
    static const QStringList no = u"0 no n false f negative falsch faux falso onwaar"_s.split(u' ');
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

qsizetype ListLayout::read(QByteArrayView text,
                           const std::function<bool(const CsvRow&)>& take) const
{
    if (delimiter != 0) {
        return readCsv(text, delimiter, take);
    }
    qsizetype line = 0;
    for (const QLatin1StringView path : QLatin1StringView(text).tokenize(u'\n')) {
        if (!take({{QString::fromUtf8(path.data(), path.size())}, ++line})) {
            break;
        }
    }
    return 0;
}

Result<ListLayout> ListLayout::of(const QByteArray& text, const QString& file,
                                  const PathResolver& resolver, ListUse use)
{
    FirstRows sample(text, ',', resolver);
    for (const char other : {';', '\t', '|', kWholeLines, '\0'}) {
        if (FirstRows rival(text, other, resolver); rival.strength() > sample.strength()) {
            sample = std::move(rival);
        }
    }
    sample.takeHeader(resolver);
    if (sample.rows.isEmpty()) {
        return fail("%1 names no image. It should be a UTF-8 or UTF-16 list with one path on each "
                    "line, or a spreadsheet saved as CSV.",
                    file);
    }
    ListLayout layout = sample.layout;
    layout.sourceColumn = sample.header.indexOf("source"_L1);
    TRY_ASSIGN(layout.pathColumn, pathColumnOf(sample, file, resolver));
    TRY_ASSIGN(layout.labelColumn, labelColumnOf(sample, file, use));
    if (use == ListUse::Groups) {
        TRY_ASSIGN(layout.groupColumn, groupColumnOf(sample, layout.pathColumn, file));
    }
    if (use == ListUse::Classes) {
        TRY_ASSIGN(layout.classColumn, classColumnOf(sample, layout.pathColumn, file));
    }
    return layout;
}

} // namespace kindred
