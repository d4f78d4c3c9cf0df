#include "project/runparts.h"

#include "base/errors.h"
#include "platform/paths.h"
#include "project/checksums.h"
#include "project/runformat.h"
#include "project/sourcetable.h"

#include <QCborArray>
#include <QCborValue>
#include <QElapsedTimer>
#include <QThread>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kChunkItems = 8192;
constexpr qsizetype kChunkBytes = 1 << 20;

/// A list of items, and how to write one.
struct Part {
    QString kind;
    qsizetype count = 0;
    std::function<QCborArray(qsizetype, SourceTable&)> encode;
    qsizetype chunk = kChunkItems;
};

QCborArray encodeImage(const RunImage& image, float logit, SourceTable& sources)
{
    const auto place = sources.placeFor(image.item);
    QCborArray entry{place.source,
                     place.path,
                     image.hash.toByteArray(),
                     logit,
                     image.problem.text(),
                     image.picked,
                     qint64{image.nearest},
                     image.shiftGroup,
                     image.date.isValid() ? image.date.toJulianDay() : 0,
                     image.group.text(),
                     image.taken,
                     image.pValue};
    if (image.peak.isValid()) {
        entry << image.peak.x << image.peak.y;
    }
    return entry;
}

int integer(const QCborValue& value)
{
    return static_cast<int>(value.toInteger());
}

QString pathIn(const QCborValue& entry, const SourceTable& sources)
{
    return sources.absolute({entry[0].toInteger(), entry[1].toString()});
}

/// The images of a chunk, and their logits.
std::pair<QList<RunImage>, QList<float>> decodeImages(const QCborArray& entries,
                                                      const SourceTable& sources)
{
    QStringList paths;
    QList<RunImage> images;
    QList<float> logits;
    for (const QCborValue entry : entries) {
        paths << pathIn(entry, sources);
        logits << static_cast<float>(entry[3].toDouble());
        images << RunImage{.item = {},
                           .hash = ContentHash::fromBytes(entry[2].toByteArray()),
                           .problem = entry[4].toString(),
                           .picked = entry[5].toBool(),
                           .nearest = PickIndex(entry[6].toInteger()),
                           .shiftGroup = integer(entry[7]),
                           .group = entry[9].toString(),
                           .pValue = static_cast<float>(entry[11].toDouble()),
                           .date = entry[8].toInteger() == 0
                                       ? QDate()
                                       : QDate::fromJulianDay(entry[8].toInteger()),
                           .taken = entry[10].toInteger(),
                           .peak = {static_cast<float>(entry[12].toDouble(-1)),
                                    static_cast<float>(entry[13].toDouble(-1))}};
    }
    for (auto&& [image, item] : std::views::zip(images, ItemId::ofEach(paths))) {
        image.item = item;
    }
    return {images, logits};
}

QCborArray encodeMark(ItemId item, const Mark& mark, SourceTable& sources)
{
    const auto place = sources.placeFor(item);
    return {place.source, place.path, std::to_underlying(mark.label),
            std::to_underlying(mark.origin), encodeBoxes(mark.boxes)};
}

Mark decodeMark(const QCborValue& entry)
{
    return {static_cast<Label>(integer(entry[2])), static_cast<Origin>(integer(entry[3])),
            decodeBoxes(entry[4].toString())};
}

std::vector<Part> partsOfSort(const Run& run)
{
    const QList<ClassLabels>& classes = run.sortLabels.classes;
    QList<std::pair<qsizetype, ItemId>> labels;
    for (qsizetype k = 0; k < classes.size(); ++k) {
        for (const ItemId item : classes[k].marks.keys()) {
            labels.emplaceBack(k, item);
        }
    }
    constexpr qsizetype kLogitsInItem = kChunkBytes / sizeof(float);
    return {{u"classes"_s, classes.size(),
             [&](qsizetype k, SourceTable&) {
                 return QCborArray{std::to_underlying(classes[k].taskId), classes[k].name};
             }},
            {u"class_labels"_s, labels.size(),
             [&classes, labels](qsizetype i, SourceTable& sources) {
                 const auto [k, item] = labels[i];
                 return encodeMark(item, classes[k].marks[item], sources) << k;
             }},
            {u"class_logits"_s, (run.classLogits.size() + kLogitsInItem - 1) / kLogitsInItem,
             [&](qsizetype i, SourceTable&) {
                 const QList<float> logits = run.classLogits.mid(i * kLogitsInItem, kLogitsInItem);
                 return QCborArray{QByteArrayView(std::as_bytes(std::span(logits))).toByteArray()};
             },
             1},
            {u"clusters"_s, run.clusters.size(), [&](qsizetype i, SourceTable&) {
                 QCborArray members;
                 for (const ImageIndex image : run.clusters[i].members) {
                     members << qint64{image};
                 }
                 return QCborArray{run.clusters[i].size, members};
             }}};
}

std::vector<Part> partsOf(const Run& run)
{
    const History& history = run.history;
    return {
        {u"images"_s, run.images.size(),
         [&](qsizetype i, SourceTable& sources) {
             return encodeImage(run.images[i], run.logits[i], sources);
         }},
        {u"picks"_s, run.picks.size(),
         [&](qsizetype i, SourceTable& sources) { return encodeImage(run.picks[i], 0, sources); }},
        {u"corrections"_s, run.corrections.size(),
         [&](qsizetype i, SourceTable&) {
             const auto& [row, label, fromStep] = run.corrections[i];
             return QCborArray{qint64{row}, std::to_underlying(label), fromStep};
         }},
        {u"labels"_s, run.marks.size(),
         [&run, items = run.marks.keys()](qsizetype i, SourceTable& sources) {
             return encodeMark(items[i], run.marks[items[i]], sources);
         }},
        {u"joins"_s, history.entries().size(),
         [&](qsizetype i, SourceTable&) {
             const auto& [step, image, side, parent, pick] = history.entries()[i];
             return QCborArray{step, qint64{image}, std::to_underlying(side), qint64{parent},
                               qint64{pick}};
         }},
        {u"rounds"_s, history.rounds().size(),
         [&](qsizetype i, SourceTable&) {
             return QCborArray{history.rounds()[i].step, history.rounds()[i].logits};
         },
         kChunkBytes / (run.images.size() + 1) + 1}};
}

QByteArray chunkOf(const QCborArray& items)
{
    return sealed(items.toCborValue().toCbor(QCborValue::UseFloat));
}

QCborArray itemsIn(const QVariant& chunk)
{
    return QCborValue::fromCbor(chunk.toByteArray()).toArray();
}

void forEachItem(const Database& database, qint64 id, const QString& kind,
                 const std::function<void(const QCborValue&)>& take)
{
    QSqlQuery chunks = database.run(
        u"SELECT items FROM run_parts WHERE run = ? AND kind = ? ORDER BY first"_s, {id, kind});
    while (nextRow(chunks)) {
        for (const QCborValue item : itemsIn(chunks.value(0))) {
            take(item);
        }
    }
}

/// These are nearly all of a large run, so every core decodes them.
void readImages(const Database& database, const SourceTable& sources, Run& run)
{
    QVariantList chunks;
    QSqlQuery query = database.run(
        u"SELECT items FROM run_parts WHERE run = ? AND kind = 'images' ORDER BY first"_s,
        {run.id});
    while (nextRow(query)) {
        chunks << query.value(0);
    }
    query.finish();
    std::vector<std::pair<QList<RunImage>, QList<float>>> parts(chunks.size());
    inParallel(chunks.size(), [&](std::int64_t chunk) {
        parts[chunk] = decodeImages(itemsIn(chunks.at(chunk)), sources);
    });
    run.images.reserve(chunks.size() < 2 ? 0 : chunks.size() * kChunkItems);
    for (auto& [images, logits] : parts) {
        run.images << std::move(images);
        run.logits << logits;
    }
}

void readSortParts(const Database& database, const SourceTable& sources, Run& run)
{
    QList<ClassLabels>& classes = run.sortLabels.classes;
    run.sortLabels.overlap = run.sort.overlap;
    forEachItem(database, run.id, u"classes"_s, [&](const QCborValue& item) {
        classes << ClassLabels{static_cast<TaskId>(integer(item[0])), item[1].toString()};
    });
    forEachItem(database, run.id, u"class_labels"_s, [&](const QCborValue& item) {
        if (const qint64 k = item[5].toInteger(); k >= 0 && k < classes.size()) {
            classes[k].marks.insert(ItemId::of(pathIn(item, sources)), decodeMark(item));
        }
    });
    forEachItem(database, run.id, u"class_logits"_s, [&](const QCborValue& item) {
        const QByteArray bytes = item[0].toByteArray();
        const Matrix logits = matrixFromBytes(bytes.size() / qsizetype{sizeof(float)}, 1, bytes);
        run.classLogits << QList<float>(logits.values.begin(), logits.values.end());
    });
    forEachItem(database, run.id, u"clusters"_s, [&](const QCborValue& item) {
        UnnamedCluster& cluster = run.clusters.emplaceBack(item[0].toInteger());
        for (const QCborValue image : item[1].toArray()) {
            cluster.members << ImageIndex(integer(image));
        }
    });
}

} // namespace

Result<> writeRunParts(const Database& database, qint64 id, const Run& run)
{
    QElapsedTimer held;
    held.start();
    std::vector<Part> parts = partsOf(run);
    std::ranges::move(partsOfSort(run), std::back_inserter(parts));
    for (const Part& part : parts) {
        for (qsizetype first = 0; first < part.count; first += part.chunk) {
            TRY(database.transaction([&] {
                SourceTable sources(database);
                QCborArray items;
                for (qsizetype i = first; i < std::min(first + part.chunk, part.count); ++i) {
                    items.append(part.encode(i, sources));
                }
                database.run(u"INSERT INTO run_parts VALUES (?, ?, ?, ?)"_s,
                             {id, part.kind, first, chunkOf(items)});
            }));
            // SQLite has no queue: a waiting writer polls, and needs a gap to get in.
            if (held.hasExpired(20)) {
                QThread::msleep(25);
                held.restart();
            }
        }
    }
    return {};
}

void readRunParts(const Database& database, Run& run)
{
    const SourceTable sources(database);
    readImages(database, sources, run);
    QCborArray picks;
    forEachItem(database, run.id, u"picks"_s, [&](const QCborValue& item) { picks.append(item); });
    run.picks = decodeImages(picks, sources).first;
    forEachItem(database, run.id, u"corrections"_s, [&](const QCborValue& item) {
        run.corrections << Correction{item[0].toInteger(), static_cast<Label>(integer(item[1])),
                                      integer(item[2])};
    });
    forEachItem(database, run.id, u"labels"_s, [&](const QCborValue& item) {
        run.marks.insert(ItemId::of(pathIn(item, sources)), decodeMark(item));
    });
    QList<History::Entry> entries;
    forEachItem(database, run.id, u"joins"_s, [&](const QCborValue& item) {
        entries << History::Entry{integer(item[0]), ImageIndex(integer(item[1])),
                                  static_cast<Label>(integer(item[2])),
                                  ImageIndex(integer(item[3])), PickIndex(integer(item[4]))};
    });
    QList<History::Round> rounds;
    forEachItem(database, run.id, u"rounds"_s, [&](const QCborValue& item) {
        rounds << History::Round{integer(item[0]), item[1].toByteArray()};
    });
    run.history = {rounds, entries};
    readSortParts(database, sources, run);
}

QList<RunImage> sampleOfRunImages(const Database& database, const QString& root)
{
    const SourceTable sources(database);
    QList<RunImage> images;
    QSqlQuery chunks = database.run(
        u"SELECT items FROM run_parts WHERE kind IN ('images', 'picks') ORDER BY run DESC"_s);
    while (images.isEmpty() && nextRow(chunks)) {
        images = decodeImages(itemsIn(chunks.value(0)), sources).first;
        images.removeIf([&](const RunImage& image) { return !isInside(image.item, root); });
    }
    return images;
}

void replaceSourceInRuns(const Database& database, qint64 from, qint64 into)
{
    QVariantList rows;
    QSqlQuery query = database.run(
        u"SELECT run_parts.rowid FROM run_parts JOIN runs ON id = run WHERE "
        "checksum IS NULL AND kind IN ('images', 'picks', 'labels', 'class_labels')"_s);
    while (nextRow(query)) {
        rows << query.value(0);
    }
    for (const QVariant& row : std::as_const(rows)) {
        QCborArray items;
        for (const QCborValue old :
             itemsIn(database.value(u"SELECT items FROM run_parts WHERE rowid = ?"_s, {row}))) {
            QCborArray item = old.toArray();
            item[0] = item.at(0).toInteger() == from ? into : item.at(0).toInteger();
            items.append(item);
        }
        database.run(u"UPDATE run_parts SET items = ? WHERE rowid = ?"_s, {chunkOf(items), row});
    }
}

} // namespace kindred
