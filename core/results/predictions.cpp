#include "results/predictions.h"

#include "compute/drift/screening.h"
#include "compute/ordering.h"
#include "platform/paths.h"

#include <QFileInfo>

#include <ranges>

namespace kindred {

ImageIndices ranking(const Run& run)
{
    const std::vector<std::int64_t> byLogit = highestFirst(run.logits);
    ImageIndices order(byLogit.begin(), byLogit.end());
    const auto tied = [&](ImageIndex a, ImageIndex b) {
        return run.logits[a] == run.logits[b] || std::isnan(run.logits[a]);
    };
    for (const auto ties : order | std::views::chunk_by(tied)) {
        std::ranges::sort(ties, {}, [&](ImageIndex i) { return run.images[i].item; });
    }
    return order;
}

bool isPredicted(const Run& run, ImageIndex index, const Labels& labels)
{
    const Label label = labels.value(run.images[index].item, Label::None);
    if (isAnswer(label)) {
        return label == Label::Positive;
    }
    // A camera can freeze on a picture of the reference.
    const bool frozen =
        run.isDrift() && run.driftResult().verdict.frozen > 0 && run.logits[index] >= kStuckLogit;
    const bool trusted = label == Label::Reference ||
                         (run.settings.task == Task::Drift && run.images[index].picked && !frozen);
    return !trusted && scoreOf(run.logits[index]) >= run.threshold;
}

QString commonRoot(const QList<RunImage>& images, const QStringList& roots)
{
    const QString first = images.first().item.path();
    const auto own =
        std::ranges::find_if(roots, [&](const QString& root) { return isInside(first, root); });
    QString root = own == roots.end() ? QFileInfo(first).path() : *own;
    for (const RunImage& image : images) {
        while (!isInside(image.item, root)) {
            root = QFileInfo(root).path();
        }
    }
    return root;
}

} // namespace kindred
