#include "results/measures.h"

#include "results/predictions.h"

#include <Qt>

#include <cmath>

namespace kindred {

QStringList pathsOf(const QList<RunImage>& images)
{
    QStringList paths;
    std::ranges::transform(images, std::back_inserter(paths), &RunImage::path);
    return paths;
}

qint64 countPredicted(const Run& run, const Labels& labels)
{
    qint64 count = 0;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        count += run.images[i].problem.isEmpty() && isPredicted(run, i, labels) ? 1 : 0;
    }
    return count;
}

QMap<QString, QString> skippedIn(const Run& run)
{
    QMap<QString, QString> skipped;
    for (const RunImage& image : run.images) {
        if (!image.problem.isEmpty()) {
            skipped.insert(image.path, image.problem);
        }
    }
    return skipped;
}

std::optional<Quality> measureRun(const Run& run, const Labels& truth)
{
    std::vector<Label> known;
    for (const RunImage& image : run.images) {
        known.push_back(image.picked ? Label::None : truth.value(image.path, Label::None));
    }
    for (const Correction& correction : run.corrections) {
        if (isAnswer(correction.label)) {
            known[correction.row] = Label::None;
        }
    }
    return measure(run.logits, known, run.threshold);
}

std::optional<RocBand> estimatedRoc(const Run& run)
{
    if (run.cut) {
        return run.cut->roc;
    }
    if (run.heldOutRanks.empty() || (run.shift && !run.shift->verdict.drift())) {
        return std::nullopt;
    }
    const RocBand band = estimateRocBand(
        run.heldOutRanks, run.shift ? run.prior.complement() : run.prior, run.shift.has_value());
    // A small shifted share magnifies the noise of the reference's ranks until they say nothing.
    constexpr double kMaxWidth = 0.3;
    return run.shift && band.aucHigh - band.aucLow > kMaxWidth ? std::nullopt : std::optional(band);
}

KnownContent contentOf(const Run& run, FileHashes& hashes)
{
    return {pathsOf(run.images), [images = run.images](qsizetype i) { return images[i].hash; },
            hashes};
}

} // namespace kindred
