#include "bench/scenes.h"

#include "base/errors.h"
#include "bench/imagesets.h"
#include "dataset/lists/csv.h"
#include "pipeline/learn.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kNameWidth = 34;

Result<SceneImages> fromClassFolders(const QDir& root)
{
    constexpr qsizetype kPerClass = 200;
    SceneImages images;
    for (const QString& name : root.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        TRY_ASSIGN(const auto scan, scanFolder(normalPath(root.filePath(name)), {}));
        for (const ItemId item : scan.images.mid(0, kPerClass)) {
            images << SceneImage{item, {name}};
        }
    }
    return images;
}

Result<SceneImages> fromLabels(const QDir& root)
{
    QFile file(root.filePath(u"labels.csv"_s));
    if (!file.open(QIODevice::ReadOnly)) {
        return fail("Cannot read %1.", file.fileName());
    }
    QStringList header;
    SceneImages images;
    readCsv(file.readAll(), ',', [&](const CsvRow& row) {
        const auto cell = [&](QLatin1StringView column) {
            return row.cells.value(header.indexOf(column));
        };
        if (header.isEmpty()) {
            header = row.cells;
        } else if (!row.cells.isEmpty()) {
            images << SceneImage{ItemId::of(root.filePath(cell("path"_L1))),
                                 cell("label"_L1).split(u';'), cell("site"_L1) + cell("group"_L1),
                                 cell("time"_L1).section(u'T', 0, 0)};
        }
        return true;
    });
    return images;
}

} // namespace

Result<SceneImages> sceneImages(const QString& name)
{
    TRY_ASSIGN(const QString& set, imageSet(name.section(u'/', 0, 0)));
    const QDir root(normalPath(joinPath(set, name.section(u'/', 1))));
    return root.exists(u"labels.csv"_s) ? fromLabels(root) : fromClassFolders(root);
}

Items itemsOf(const SceneImages& images)
{
    Items items;
    std::ranges::transform(images, std::back_inserter(items), &SceneImage::item);
    return items;
}

SceneImages shuffled(SceneImages images, std::mt19937_64& random)
{
    std::ranges::shuffle(images, random);
    return images;
}

bool SceneClass::holds(const SceneImage& image) const
{
    return name.startsWith(u'!') ? !image.classes.contains(name.sliced(1))
                                 : image.classes.contains(name);
}

SceneImages SceneClass::select(const SceneImages& images, bool wanted) const
{
    SceneImages kept = images;
    kept.removeIf([&](const SceneImage& image) { return holds(image) != wanted; });
    return kept;
}

Labels SceneClass::truth(const SceneImages& images) const
{
    Labels labels;
    for (const SceneImage& image : images) {
        labels.insert(image.item, holds(image) ? Label::Positive : Label::Negative);
    }
    return labels;
}

QString SceneClass::title() const
{
    return set.section(u'/', 0, 0) + u' ' + QString(name).replace(u'!', "not "_L1);
}

SceneRunner::SceneRunner(Job job) : m_job(std::move(job)), m_methods(pluginFolders()) {}

Result<Run> SceneRunner::drift(const Items& pool, const Items& reference, const Marks& marks)
{
    LearnRequest request = requestFor(pool, marks, RunSettings::defaults(Task::Drift));
    request.picks = reference;
    request.describesShift = false;
    return learn(request, m_methods, m_hashes, {m_job.stop});
}

Result<Run> SceneRunner::find(const Items& pool, const Marks& marks)
{
    TRY_ASSIGN(const auto& catalog, catalogOf(pool));
    LearnRequest request = requestFor(pool, marks, {});
    request.catalog = catalog;
    request.quick = true;
    return learn(request, m_methods, m_hashes, {m_job.stop});
}

Result<std::shared_ptr<const Catalog>> SceneRunner::catalogOf(const Items& pool)
{
    if (m_catalog && m_catalog->items == pool) {
        return m_catalog;
    }
    return makeCatalog(pool, {}, m_hashes, m_job).transform([&](const auto& catalog) {
        return m_catalog = catalog;
    });
}

Marks picksAt(const Items& items)
{
    Marks marks;
    for (const ItemId item : items) {
        marks.insert(item, {Label::Positive, Origin::Browsing});
    }
    return marks;
}

SceneTable::SceneTable(const QString& caption, QStringList columns)
    : m_columns(std::move(columns)), m_text(caption + u"\n\n"_s + QString(kNameWidth, u' '))
{
    for (const QString& column : std::as_const(m_columns)) {
        m_text += u"  "_s + column.rightJustified(6).replace(u'_', u' ');
    }
}

void SceneTable::addRow(const QString& name, const QList<Mean>& cells)
{
    QJsonObject row{{u"case"_s, name}};
    m_text += u'\n' + name.leftJustified(kNameWidth);
    for (const auto [column, cell] : std::views::zip(std::as_const(m_columns), cells)) {
        const double value = cell.percent();
        m_text += u"  "_s + (std::isnan(value) ? u"-"_s : QString::number(value, 'f', 1))
                                .rightJustified(std::max<qsizetype>(6, column.size()));
        row[column] = value;
    }
    m_rows << row;
}

} // namespace kindred
