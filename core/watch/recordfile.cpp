#include "watch/recordfile.h"

#include "base/errors.h"
#include "dataset/lists/csv.h"

#include <QSaveFile>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> writeWatchRecord(const QString& file, const WatchLedger& ledger, const Watch& watch)
{
    QSaveFile out(file);
    if (out.open(QIODevice::WriteOnly)) {
        out.write(csvLine({u"path"_s, u"time"_s, u"score"_s, u"flagged"_s, u"class"_s, u"p_value"_s,
                           u"evidence"_s, u"problem"_s}));
        TRY(ledger.forEachArrival(watch.id, [&](const Arrival& one) {
            const bool scored = one.problem.isEmpty();
            const bool tested = scored && watch.state.test;
            const auto cell = [](bool present, double value) {
                return present ? QString::number(value) : QString();
            };
            out.write(
                csvLine({csvPath(one.path()), utcText(one.file.stamp.modified / 1'000'000'000),
                         cell(scored, one.score), cell(scored, one.flagged ? 1 : 0),
                         csvText(one.classes.join(u';')), cell(tested, one.pValue),
                         cell(tested, one.evidence), csvText(one.problem)}));
        }));
    }
    return out.commit() ? Result<>() : fail("Cannot write %1: %2.", file, out.errorString());
}

} // namespace kindred
