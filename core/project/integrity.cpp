#include "project/integrity.h"

#include "base/errors.h"
#include "project/checksums.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Empty if there is none.
QString firstFault(const Database& database, int format)
{
    if (database.value(u"SELECT count(*) FROM sqlite_schema WHERE name IN ('sources', 'labels', "
                       "'concepts', 'audits', 'runs', 'run_parts', 'settings')"_s) != 7) {
        return u"a table is missing"_s;
    }
    for (const QString& table : {u"sources"_s, u"labels"_s, u"concepts"_s, u"settings"_s}) {
        if (database.value(u"PRAGMA integrity_check(%1)"_s.arg(table)) != u"ok"_s) {
            return u"the pages of its %1 do not fit together"_s.arg(table);
        }
    }
    if (database
            .value(u"SELECT 1 FROM labels WHERE label NOT IN (0, 1, 2, 3) OR origin NOT BETWEEN 0 "
                   u"AND ? "
                   "OR source NOT IN (SELECT id FROM sources)"_s,
                   {int{std::to_underlying(Origin::Review)}})
            .isValid()) {
        return u"a label is impossible"_s;
    }
    return format == 1 || damagedLabelsIn(database).isEmpty() ? QString()
                                                              : u"a label has the wrong checksum"_s;
}

bool isWithin(qint64 index, qint64 least, qsizetype size)
{
    return index >= least && index < size;
}

} // namespace

bool pagesFit(const Database& database)
{
    const auto answer =
        database.attempt([&] { return database.value(u"PRAGMA integrity_check(1)"_s); });
    // A file that is only locked is not damaged, and the next statement will say so.
    return answer ? *answer == u"ok"_s : answer.error().kind != Error::Kind::Damaged;
}

Result<> checkLabelsAndSettings(const Database& database, int format)
{
    TRY_ASSIGN(const QString& fault,
               database.attempt([&] { return firstFault(database, format); }));
    return fault.isEmpty() ? Result<>() : database.damaged(fault);
}

bool isConsistent(const Run& run)
{
    using std::ranges::all_of;
    const qsizetype images = run.images.size();
    const qsizetype picks = run.picks.size();
    const qsizetype groups = run.isDrift() ? run.driftResult().groups.size() : 0;
    const auto soundImage = [&](const RunImage& image) {
        return isAbsolutePath(image.item.path()) && !image.item.fileName().isEmpty() &&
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
    const auto soundCluster = [&](const UnnamedCluster& cluster) {
        return all_of(cluster.members,
                      [&](ImageIndex image) { return isWithin(image, 0, images); });
    };
    return images > 0 && run.classLogits.size() == images * run.sort.classes.size() &&
           !(run.isSort() && run.isDrift()) && all_of(run.clusters, soundCluster) &&
           run.isDrift() == (run.settings.task == Task::Drift) && all_of(run.images, soundImage) &&
           all_of(run.history.entries(), soundEntry) &&
           all_of(run.corrections,
                  [&](const Correction& one) { return isWithin(one.row, 0, images); }) &&
           all_of(run.history.rounds(),
                  [&](const History::Round& round) { return round.logits.size() == images; }) &&
           all_of(run.training.heldOutRanks, [](float rank) { return rank >= 0 && rank <= 1; }) &&
           all_of(run.training.losses + run.training.curves.values(), paired);
}

} // namespace kindred
