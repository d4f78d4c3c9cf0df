#include "results/predictions.h"

#include "compute/drift/screening.h"
#include "compute/ordering.h"
#include "platform/paths.h"

#include <QFileInfo>

#include <ranges>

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

} // namespace kindred
