#include "project/soundness.h"

#include <QtEndian>

#include <zlib.h>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSealSize = 5;

QByteArray sealOf(QByteArrayView bytes)
{
    QByteArray seal(kSealSize, '\x1a');
    qToBigEndian<quint32>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()),
                          seal.data() + 1);
    return seal;
}

/// Empty if there is none.
QString firstFault(const Database& database)
{
    if (database.value(u"PRAGMA integrity_check(1)"_s) != u"ok"_s) {
        return u"its pages do not fit together"_s;
    }
    if (database.value(u"SELECT count(*) FROM sqlite_schema WHERE name IN ('sources', 'labels', "
                       "'concepts', 'audits', 'runs', 'run_parts', 'settings')"_s) != 7) {
        return u"a table is missing"_s;
    }
    if (database
            .value(u"SELECT 1 FROM labels WHERE label NOT IN (0, 1, 2, 3) OR origin NOT BETWEEN 0 "
                   u"AND ? "
                   "OR source NOT IN (SELECT id FROM sources)"_s,
                   {int{std::to_underlying(Origin::Review)}})
            .isValid()) {
        return u"a label is impossible"_s;
    }
    if (const QVariant run = database.value(u"SELECT id FROM runs WHERE NOT json_valid(summary)"_s);
        run.isValid()) {
        return u"the summary of run %1 cannot be read"_s.arg(run.toString());
    }
    for (const auto query : {"SELECT id, model FROM runs"_L1,
                             "SELECT id, items FROM runs JOIN run_parts ON run = id"_L1}) {
        QSqlQuery blobs = database.run(query + u" WHERE json_extract(summary, '$.sealed')"_s);
        while (blobs.next()) {
            const QByteArray bytes = blobs.value(1).toByteArray();
            if (bytes.size() < kSealSize ||
                !bytes.endsWith(sealOf(QByteArrayView(bytes).chopped(kSealSize)))) {
                return u"a part of run %1 has the wrong checksum"_s.arg(blobs.value(0).toString());
            }
        }
    }
    return {};
}

bool isWithin(qint64 index, qint64 least, qsizetype size)
{
    return index >= least && index < size;
}

} // namespace

QByteArray sealed(QByteArray cbor)
{
    return cbor.append(sealOf(cbor));
}

Result<> checkSound(const Database& database)
{
    return database.attempt([&] { return firstFault(database); })
        .and_then([&](const QString& fault) {
            return fault.isEmpty() ? Result<>() : database.damaged(fault);
        });
}

bool isConsistent(const Run& run)
{
    using std::ranges::all_of;
    const qsizetype images = run.images.size();
    const qsizetype picks = run.picks.size();
    const qsizetype groups = run.shift ? run.shift->groups.size() : 0;
    const auto soundImage = [&](const RunImage& image) {
        return image.path.size() > 1 && image.path.startsWith(u'/') &&
               isWithin(image.shiftGroup, -1, groups) &&
               isWithin(image.nearest, image.shiftGroup < 0 ? -1 : 0, picks);
    };
    const auto soundEntry = [&](const History::Entry& entry) {
        return isWithin(entry.image, 0, images) && isWithin(entry.parent, -1, images) &&
               isWithin(entry.parentPick, -1, picks);
    };
    const auto paired = [](const Series& series) {
        return series.steps.size() == series.values.size();
    };
    return images > 0 && run.shift.has_value() == (run.settings.task == Task::Drift) &&
           all_of(run.images, soundImage) && all_of(run.history.entries(), soundEntry) &&
           all_of(run.corrections,
                  [&](const Correction& one) { return isWithin(one.row, 0, images); }) &&
           all_of(run.history.rounds(),
                  [&](const History::Round& round) { return round.logits.size() == images; }) &&
           all_of(run.heldOutRanks, [](float rank) { return rank >= 0 && rank <= 1; }) &&
           all_of(run.losses + QList{run.positiveRate, run.spectralEntropy, run.positiveBank,
                                     run.negativeBank},
                  paired);
}

} // namespace kindred
