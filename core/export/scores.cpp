#include "export/scores.h"

#include "base/files.h"
#include "base/locations.h"
#include "compute/ordering.h"
#include "lists/csv.h"

#include <QDir>
#include <QTimeZone>

#include <cmath>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {

QList<qsizetype> ranking(const Run& run)
{
    const std::vector<std::int64_t> byLogit = highestFirst(run.logits);
    QList<qsizetype> order(byLogit.begin(), byLogit.end());
    const auto tied = [&](qsizetype a, qsizetype b) {
        return run.logits[a] == run.logits[b] || std::isnan(run.logits[a]);
    };
    for (const auto ties : order | std::views::chunk_by(tied)) {
        std::ranges::sort(ties, {}, [&](qsizetype i) { return QStringView(run.images[i].path); });
    }
    return order;
}

bool isPredicted(const Run& run, qsizetype index, const Labels& labels)
{
    const Label label = labels.value(run.images[index].path, Label::None);
    if (isAnswer(label)) {
        return label == Label::Positive;
    }
    // A camera can freeze on a picture of the reference.
    const bool frozen =
        run.shift && run.shift->verdict.frozen > 0 && run.logits[index] >= kStuckLogit;
    const bool trusted = label == Label::Reference ||
                         (run.settings.task == Task::Drift && run.images[index].picked && !frozen);
    return !trusted && scoreOf(run.logits[index]) >= run.threshold;
}

QString commonRoot(const QList<RunImage>& images, const QStringList& roots)
{
    const QString first = images.first().path;
    const auto own =
        std::ranges::find_if(roots, [&](const QString& root) { return isInside(first, root); });
    QString root = own == roots.end() ? QFileInfo(first).path() : *own;
    for (const RunImage& image : images) {
        while (!isInside(image.path, root)) {
            root = QFileInfo(root).path();
        }
    }
    return root;
}

Result<> writeScores(const QString& file, const Run& run, const Labels& labels, const QString& root)
{
    const QDir base(root);
    QByteArray text = csvLine({u"path"_s, u"score"_s, u"prediction"_s, u"status"_s, u"label"_s,
                               u"p_value"_s, u"x"_s, u"y"_s, u"group"_s, u"time"_s});
    for (const qsizetype i : ranking(run)) {
        const RunImage& image = run.images[i];
        const bool scored = image.problem.isEmpty();
        const Label label = labels.value(image.path, Label::None);
        const bool predicted = scored || isAnswer(label);
        const QString path = csvPath(base.relativeFilePath(image.path));
        const QString group = image.group.isEmpty() ? path : csvPath(image.group);
        text +=
            csvLine({path, scored ? QString::number(scoreOf(run.logits[i]), 'g', 15) : QString(),
                     predicted ? QString::number(isPredicted(run, i, labels) ? 1 : 0) : QString(),
                     scored ? u"ok"_s : image.problem,
                     isAnswer(label) ? QString::number(std::to_underlying(label)) : QString(),
                     image.pValue > 0 ? QString::number(image.pValue, 'g', 6) : QString(),
                     QString(), QString(), scored ? group : QString(),
                     image.taken == 0 ? QString()
                                      : QDateTime::fromSecsSinceEpoch(image.taken, QTimeZone::UTC)
                                            .toString(Qt::ISODate)
                                            .chopped(1)});
    }
    return writeFile(file, text);
}

} // namespace kindred
