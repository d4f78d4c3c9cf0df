#include "results/notes.h"

#include "results/wording.h"

using namespace Qt::StringLiterals;

namespace kindred {

QList<Note> notesOf(const Run& run)
{
    static const QStringList serious =
        u"nan collapsed not_saved damaged_run stopped white_level held_back unusable_examples prior_below_picks small_reference unlearned_shift few_picks one_folder"_s
            .split(u' ');
    static const QStringList inAnswer{u"partial"_s, u"nothing_found"_s};
    QMultiMap<std::pair<qsizetype, qsizetype>, Note> ranked;
    for (qsizetype i = 0; i < run.warnings.size(); ++i) {
        // A run of format 1 has no codes.
        const QString code = run.warningCodes.value(i);
        const qsizetype rank = serious.indexOf(code);
        if (!inAnswer.contains(code)) {
            ranked.insert({rank < 0 ? serious.size() : rank, i}, {run.warnings[i], rank >= 0});
        }
    }
    if (const QString fewOdd = run.isDrift() ? describeFewOdd(run) : QString(); !fewOdd.isEmpty()) {
        ranked.insert({serious.size() - 1, -1}, {fewOdd, true});
    }
    return ranked.values();
}

} // namespace kindred
