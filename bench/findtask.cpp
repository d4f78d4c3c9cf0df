#include "bench/findtask.h"

#include "base/errors.h"
#include "bench/imagesets.h"
#include "dataset/scanner.h"
#include "platform/paths.h"

#include <QDir>

#include <cmath>
#include <random>

using namespace Qt::StringLiterals;

namespace kindred {

Result<FindTask> drawTask(const TaskSpec& spec, std::uint64_t seed)
{
    TRY_ASSIGN(const auto set, imageSet(spec.folder.section(u'/', 0, 0)));
    const QDir root(joinPath(set, spec.folder.section(u'/', 1)));
    Items wanted;
    Items others;
    FindTask task;
    for (const QString& name : root.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        TRY_ASSIGN(const auto scan, scanFolder(normalPath(root.filePath(name)), {}));
        (spec.wanted.contains(name) ? wanted : others) << scan.images.mid(0, spec.perClass);
        for (const ItemId item : scan.images.mid(spec.perClass, spec.heldOutPerClass)) {
            task.heldOut << item;
            task.truth.insert(item, spec.wanted.contains(name) ? Label::Positive : Label::Negative);
        }
    }
    std::mt19937_64 random(seed);
    std::ranges::shuffle(wanted, random);
    std::ranges::shuffle(others, random);

    const qsizetype positives = std::llround(spec.prior * static_cast<double>(spec.poolSize));
    task.pool = wanted.mid(spec.picksInPool ? 0 : spec.picks, positives) +
                others.mid(0, spec.poolSize - positives);
    task.picks = wanted.mid(0, spec.picks);
    if (task.pool.size() != spec.poolSize) {
        return fail("%1 has too few images for this benchmark.", root.path());
    }
    for (qsizetype i = 0; i < task.pool.size(); ++i) {
        task.truth.insert(task.pool[i], i < positives ? Label::Positive : Label::Negative);
    }
    return task;
}

} // namespace kindred
