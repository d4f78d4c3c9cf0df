#include "results/measures.h"

#include "results/predictions.h"

#include <Qt>

#include <cmath>

namespace kindred {

Items itemsOf(const QList<RunImage>& images)
{
    Items items;
    std::ranges::transform(images, std::back_inserter(items), &RunImage::item);
    return items;
}

qint64 countPredicted(const Run& run, const Labels& labels)
{
    qint64 count = 0;
    for (const ImageIndex i : run.images.indices()) {
        count += run.images[i].problem.isEmpty() && isPredicted(run, i, labels) ? 1 : 0;
    }
    return count;
}

QMap<QString, QString> skippedIn(const Run& run)
{
    QMap<QString, QString> skipped;
    for (const RunImage& image : run.images) {
        if (!image.problem.isEmpty()) {
            skipped.insert(image.item.path(), image.problem.text());
        }
    }
    return skipped;
}

std::optional<Quality> measureRun(const Run& run, const Labels& truth)
{
    std::vector<Label> known;
    for (const RunImage& image : run.images) {
        known.push_back(image.picked ? Label::None : truth.value(image.item, Label::None));
    }
    for (const Correction& correction : run.corrections) {
        if (isAnswer(correction.label)) {
            known[correction.row] = Label::None;
        }
    }
    return measure(run.logits, known, run.threshold);
}

std::optional<RocBand> estimatedRoc(const RunSummary& run)
{
    if (run.cut()) {
        return run.cut()->roc;
    }
    if (run.training.heldOutRanks.empty() ||
        (run.isDrift() && !run.driftResult().verdict.drift())) {
        return std::nullopt;
    }
    const RocBand band =
        estimateRocBand(run.training.heldOutRanks,
                        run.isDrift() ? run.prior.complement() : run.prior, run.isDrift());
    // A small shifted share magnifies the noise of the reference's ranks until they say nothing.
    constexpr double kMaxWidth = 0.3;
    return run.isDrift() && band.aucHigh - band.aucLow > kMaxWidth ? std::nullopt
                                                                   : std::optional(band);
}

KnownContent contentOf(const Run& run, FileHashes& hashes)
{
    return {itemsOf(run.images), [images = run.images](qsizetype i) { return images[i].hash; },
            hashes};
}

} // namespace kindred
