#include "dataset/lists/imagelist.h"

#include "base/errors.h"
#include "base/words.h"
#include "dataset/containers/container.h"
#include "dataset/lists/listlayout.h"
#include "platform/files.h"

#include <QTextStream>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxListBytes = 256 << 20;
constexpr qsizetype kUnmatchedShown = 5;

/// Gathers a list from its rows.
class ListReader {
public:
    ListReader(QString file, const PathResolver& resolver, const ListLayout& layout, ListUse use)
        : m_file(std::move(file)), m_resolver(&resolver), m_layout(layout), m_use(use)
    {
    }

    Result<> add(const CsvRow& row)
    {
        if (row.line < m_layout.firstLine || row.cells.join(QString()).trimmed().isEmpty()) {
            return {};
        }
        const QString line = QString::number(row.line);
        const QString cell = row.cells.value(m_layout.pathColumn);
        const QStringList files = m_resolver->filesFor(cell);
        if (files.isEmpty()) {
            return addUnmatched(cell.trimmed().left(200), line);
        }
        // Truth is about the pool. A pick may well be the file beside the list.
        if (files.size() > 1 && (m_use != ListUse::Truth || m_resolver->isInPool(files[1]))) {
            return fail("Line %1 of %2 could mean %3 or %4. Give the full path.", line, m_file,
                        files[0], files[1]);
        }
        for (const ItemId item : itemsAt(files[0])) {
            TRY(addItem(item, row, line));
        }
        return {};
    }

    Result<> addItem(ItemId item, const CsvRow& row, const QString& line)
    {
        const QString cell = row.cells.value(m_layout.pathColumn);
        if (m_use == ListUse::Classes) {
            const QString names = row.cells.value(m_layout.classColumn).simplified();
            if (names.isEmpty() || names.contains(QChar::ReplacementCharacter)) {
                return names.isEmpty() ? Result<>() : notUtf8(names, line);
            }
            m_list.classCells.emplaceBack(item, names);
        }
        const QString word = row.cells.value(m_layout.labelColumn);
        const auto label = m_layout.labelColumn < 0 ? Label::Positive : labelInCell(word);
        if (!label) {
            return fail(
                "Line %1 of %2 has the label \"%3\". Use 1 or 0, yes or no, or true or false.",
                line, m_file, word.left(200));
        }
        if (*label == Label::None) {
            return {};
        }
        if (m_list.labels.value(item, *label) != *label) {
            return fail("Line %1 of %2 contradicts an earlier label for %3.", line, m_file, cell);
        }
        m_list.labels.insert(item, *label);
        if (const QString group = row.cells.value(m_layout.groupColumn).simplified();
            !group.isEmpty()) {
            if (m_list.groups.value(item, group) != group) {
                return fail("Line %1 of %2 contradicts an earlier group for %3.", line, m_file,
                            cell);
            }
            m_list.groups.insert(item, group);
        }
        if (const auto origin = originNamed(row.cells.value(m_layout.sourceColumn))) {
            m_list.origins.insert(item, *origin);
        }
        return {};
    }

    Result<ImageList> finish()
    {
        if (m_unmatched > 0) {
            m_list.warning = u"%1 in %2 matched no file: %3%4"_s.arg(
                countText(m_unmatched, u"path"_s), m_file, m_shown.join(u", "_s),
                m_unmatched > kUnmatchedShown ? u", and more."_s : u"."_s);
        }
        if (m_list.labels.isEmpty()) {
            return fail("%1 gives no usable image. %2", m_file,
                        m_unmatched == 0 ? u"Its labels are all blank."_s : m_list.warning);
        }
        return m_list;
    }

private:
    Result<> notUtf8(const QString& cell, const QString& line) const
    {
        return fail("Line %1 of %2 is not in UTF-8, so the name \"%3\" cannot be read. Save the "
                    "list as UTF-8, which Excel calls \"CSV UTF-8\".",
                    line, m_file, cell);
    }

    Result<> addUnmatched(const QString& cell, const QString& line)
    {
        if (cell.contains(QChar::ReplacementCharacter)) {
            return notUtf8(cell, line);
        }
        if (m_unmatched++ < kUnmatchedShown) {
            m_shown << u"\"%1\" (line %2)"_s.arg(cell, line);
        }
        return {};
    }

    QString m_file;
    const PathResolver* m_resolver;
    ListLayout m_layout;
    ListUse m_use;
    ImageList m_list;
    qint64 m_unmatched = 0;
    QStringList m_shown;
};

/// In UTF-8, whatever Unicode form it was saved in.
Result<QByteArray> textOf(const QString& file)
{
    const auto bytes = readFile(file, kMaxListBytes);
    if (!bytes) {
        return fail("Cannot read %1: %2.", file, messageOf(bytes.error()));
    }
    return QTextStream(*bytes).readAll().toUtf8().replace("\r\n", "\n");
}

} // namespace

Marks ImageList::marks() const
{
    Marks all = marksOf(labels, Origin::Import);
    for (const auto& [item, origin] : origins.asKeyValueRange()) {
        all[item].origin = origin == Origin::Audit ? Origin::Review : origin;
    }
    for (const auto& [item, own] : boxes.asKeyValueRange()) {
        all[item].boxes = own;
    }
    return all;
}

Result<ImageList> readImageList(const QString& file, const QStringList& roots, ListUse use)
{
    TRY_ASSIGN(const QByteArray text, textOf(file));
    const PathResolver resolver(file, roots);
    TRY_ASSIGN(const ListLayout layout, ListLayout::of(text, file, resolver, use));
    ListReader reader(file, resolver, layout, use);
    Result<> read;
    const qsizetype open =
        layout.read(text, [&](const CsvRow& row) { return (read = reader.add(row)).has_value(); });
    if (open > 0) {
        return fail("Line %1 of %2 opens a quote that is never closed.", QString::number(open),
                    file);
    }
    TRY(read);
    return reader.finish();
}

RowList readRowList(const QString& file, const QString& root, UnknownRow unknown)
{
    const PathResolver resolver(file, {root});
    const auto text = textOf(file);
    const auto layout =
        text ? ListLayout::of(*text, file, resolver, ListUse::Reference) : passOn(text);
    if (!layout) {
        return {.problem = messageOf(layout.error())};
    }
    RowList list;
    layout->read(*text, [&](const CsvRow& row) {
        if (row.line < layout->firstLine || row.cells.join(QString()).trimmed().isEmpty()) {
            return true;
        }
        const QString cell = row.cells.value(layout->pathColumn);
        const QStringList files = resolver.filesFor(cell);
        if (files.isEmpty() && unknown == UnknownRow::Stop) {
            list.problem =
                u"Line %1 of %2 names \"%3\", which is an unknown path: there is no such file. Correct it, or take its row out of both the list and the features."_s
                    .arg(QString::number(row.line), file, cell.trimmed().left(200));
            return false;
        }
        list.items << ItemId::of(files.value(0));
        return true;
    });
    return list;
}

} // namespace kindred
