#include "pipeline/embed.h"

#include "base/errors.h"
#include "platform/locations.h"

namespace kindred {

QMap<QString, QString> EmbeddedPool::skipped() const
{
    QMap<QString, QString> reasons;
    for (qsizetype i = 0; i < items.size(); ++i) {
        if (const SharedText problem = embedded.files[i].problem; !problem.isEmpty()) {
            reasons.insert(items[i].path(), problem.text());
        }
    }
    return reasons;
}

KnownContent EmbeddedPool::content(FileHashes& hashes) const
{
    return {items, [files = embedded.files](qsizetype i) { return files[i].hash; }, hashes};
}

Result<ReadySource> readySource(EncoderChoice encoder, const FileSample& sample, FileHashes& hashes,
                                const Job& job,
                                const std::function<void(const RangeSurvey&)>& surveyed)
{
    Rendering& rendering = encoder.preparation.rendering;
    TRY_ASSIGN(const RangeSurvey survey, surveyRange(sample, rendering, job));
    rendering.range = survey.range;
    if (surveyed) {
        surveyed(survey);
    }
    const DetailPlan plan = planDetail(encoder, sample);
    plan.tellCost(job);
    TRY_ASSIGN(const auto source, openFeatureSource(encoder, plan.keepsPatches(), hashes, job));
    return ReadySource{encoder, source, survey.warnings, plan.outcome};
}

Result<EmbeddedPool> embedPool(const Items& items, const ReadySource& ready, const Job& job,
                               EmbedWatcher watcher,
                               const std::function<void(EmbeddedPool)>& partial)
{
    if (partial) {
        watcher.partial = [&](const Embedded& soFar) { partial({ready, items, soFar}); };
    }
    TRY_ASSIGN(const Embedded embedded, ready.source->embed(items, job, watcher));
    return EmbeddedPool{ready, items, embedded};
}

Result<EmbeddedPool> embedPool(const Items& items, const EncoderChoice& encoder, FileHashes& hashes,
                               const Job& job)
{
    TRY_ASSIGN(const ReadySource ready, readySource(encoder, FileSample(items), hashes, job));
    return embedPool(items, ready, job);
}

Result<EmbedOutcome> EmbedOutcome::of(const EmbeddedPool& pool)
{
    EmbedOutcome outcome;
    outcome.precision = pool.source->key().precision;
    outcome.computed = pool.embedded.computed;
    outcome.skipped = pool.skipped();
    ContentHashes rows;
    for (qsizetype i = 0; i < pool.items.size(); ++i) {
        if (const EmbeddedFile& file = pool.embedded.files[i]; file.problem.isEmpty()) {
            outcome.items << pool.items[i];
            rows << file.hash;
        }
    }
    TRY_ASSIGN(const Features& features, pool.source->features(rows));
    outcome.features = features;
    return outcome;
}

std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why)
{
    return fail("None of the files in %1 could be read. The first is %2: %3.", root, file, why);
}

QList<RunImage> imagesOf(const Items& items, const Embedded& embedded)
{
    QList<RunImage> images;
    images.reserve(items.size());
    for (const auto& [item, file] : std::views::zip(items, embedded.files)) {
        images << RunImage{item, file.hash, file.problem};
    }
    return images;
}

} // namespace kindred
