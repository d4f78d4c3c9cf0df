#include "bench/scenes.h"

#include "base/errors.h"
#include "bench/imagesets.h"
#include "dataset/decoding/decoder.h"
#include "dataset/lists/csv.h"
#include "pipeline/learn.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kCaseWidth = 34;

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

/// Gives a row's cell in a column.
using Cells = std::function<QString(const char* column)>;

Result<> readTable(const QString& path, const std::function<void(const Cells&)>& take)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail("Cannot read %1.", path);
    }
    QStringList header;
    readCsv(file.readAll(), ',', [&](const CsvRow& row) {
        if (header.isEmpty()) {
            header = row.cells;
        } else if (!row.cells.isEmpty()) {
            take([&](const char* column) {
                return row.cells.value(header.indexOf(QLatin1StringView(column)));
            });
        }
        return true;
    });
    return {};
}

Result<SceneImages> fromLabels(const QDir& root)
{
    SceneImages images;
    TRY(readTable(root.filePath(u"labels.csv"_s), [&](const Cells& cell) {
        images << SceneImage{ItemId::of(root.filePath(cell("path"))), cell("label").split(u';'),
                             cell("site") + cell("group"), cell("time").section(u'T', 0, 0),
                             cell("only_difficult").split(u';')};
    }));
    return images;
}

} // namespace

Result<SceneImages> sceneImages(const QString& name)
{
    TRY_ASSIGN(const QString& set, imageSet(name.section(u'/', 0, 0)));
    const QDir root(normalPath(joinPath(set, name.section(u'/', 1))));
    return root.exists(u"labels.csv"_s) ? fromLabels(root) : fromClassFolders(root);
}

Result<QHash<ItemId, QList<Box>>> sceneBoxes(const QString& set, const QString& name)
{
    TRY_ASSIGN(const QString folder, imageSet(set));
    const QDir root(normalPath(folder));
    QHash<ItemId, QList<Box>> boxes;
    TRY(readTable(root.filePath(u"boxes.csv"_s), [&](const Cells& cell) {
        if (name.startsWith(u'!') || cell("class") == name) {
            const QString path = root.filePath(cell("path"));
            const QSize size = readSize(path);
            const auto share = [&](const char* column, int side) {
                return cell(column).toFloat() / static_cast<float>(side);
            };
            boxes[ItemId::of(path)] << Box{share("x0", size.width()), share("y0", size.height()),
                                           share("x1", size.width()), share("y1", size.height())};
        }
    }));
    return boxes;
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

void SceneRunner::setDetail(Detail detail, const std::string& tiles)
{
    m_detail = detail;
    m_tiles = tiles;
}

RunSettings SceneRunner::settingsFor(Task task) const
{
    RunSettings settings = RunSettings::defaults(task);
    settings.encoder.name = m_encoder.isEmpty() ? settings.encoder.name : m_encoder;
    settings.words = m_words;
    settings.encoder.detail = m_detail;
    settings.encoder.settings["tiles"] = m_tiles;
    return settings;
}

Result<Run> SceneRunner::drift(const Items& pool, const Items& reference, const Marks& marks)
{
    LearnRequest request = requestFor(pool, marks, settingsFor(Task::Drift));
    request.picks = reference;
    request.describesShift = false;
    return learn(request, m_methods, m_hashes, {m_job.stop});
}

Result<Run> SceneRunner::find(const Items& pool, const Marks& marks)
{
    TRY_ASSIGN(const auto& catalog, catalogOf(pool));
    LearnRequest request = requestFor(pool, marks, settingsFor(Task::Find));
    request.catalog = catalog;
    request.quick = true;
    return learn(request, m_methods, m_hashes, {m_job.stop});
}

Result<Run> SceneRunner::sort(const Items& pool, const SortLabels& labels)
{
    LearnRequest request = sortRequestFor(pool, labels, settingsFor(Task::Find));
    TRY_ASSIGN(request.catalog, catalogOf(pool));
    request.quick = true;
    return learn(request, m_methods, m_hashes, {m_job.stop});
}

Result<std::shared_ptr<const Catalog>> SceneRunner::catalogOf(const Items& pool)
{
    if (m_catalog && m_catalog->items == pool &&
        m_catalog->encoder == settingsFor(Task::Find).encoder) {
        return m_catalog;
    }
    return makeCatalog(pool, settingsFor(Task::Find).encoder, m_hashes, m_job)
        .transform([&](const auto& catalog) { return m_catalog = catalog; });
}

QStringList encodersCompared(Task task)
{
    const QString usual = RunSettings::defaults(task).encoder.name;
    return {usual, kWordEncoder, u"dinov2-base"_s, usual + u'+' + kWordEncoder,
            usual + u"+dinov2-base"_s};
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
    : m_columns(std::move(columns)), m_text(caption + u"\n\n"_s + QString(kCaseWidth, u' '))
{
    for (const QString& column : std::as_const(m_columns)) {
        m_text += u"  "_s + column.rightJustified(6).replace(u'_', u' ');
    }
}

void SceneTable::addRow(const QString& name, const QList<Mean>& cells)
{
    QJsonObject row{{u"case"_s, name}};
    m_text += u'\n' + name.leftJustified(kCaseWidth);
    for (const auto [column, cell] : std::views::zip(std::as_const(m_columns), cells)) {
        const double value = cell.percent();
        m_text += u"  "_s + (std::isnan(value) ? u"-"_s : QString::number(value, 'f', 1))
                                .rightJustified(std::max<qsizetype>(6, column.size()));
        row[column] = value;
    }
    m_rows << row;
}

} // namespace kindred
