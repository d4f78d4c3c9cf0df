#include "workflows/auditsample.h"

namespace kindred {
namespace {

/// With fewer, some strata may have no answer at all.
constexpr qsizetype kFewestAnswers = 20;

} // namespace

AuditSample AuditSample::of(const AuditPlan& plan, const QList<RunImage>& images)
{
    AuditSample sample;
    for (int stratum = 0; stratum < std::ssize(plan.strata); ++stratum) {
        for (const std::int64_t image : plan.strata[stratum]) {
            sample.stratumOf.insert(images.value(image).path, stratum);
        }
    }
    for (const std::int64_t image : plan.checks) {
        sample.checks << images.value(image).path;
    }
    return sample;
}

qsizetype AuditSample::answered(const Labels& labels) const
{
    return std::ranges::find_if_not(checks,
                                    [&](const QString& path) { return labels.contains(path); }) -
           checks.begin();
}

std::vector<AuditImage> AuditSample::measure(const Ranking& ranking, const Labels& labels,
                                             const Catalog* catalog) const
{
    const qsizetype count = answered(labels);
    // A saved model's next batch has none of the checks.
    const auto ranked =
        std::ranges::count_if(std::span(checks).first(count),
                              [&](const QString& path) { return ranking.ranks.contains(path); });
    if (checks.isEmpty() || ranked < std::min(kFewestAnswers, checks.size())) {
        return {};
    }
    std::vector<AuditImage> images;
    images.reserve(ranking.paths.size());
    for (qsizetype rank = 0; rank < ranking.paths.size(); ++rank) {
        images.push_back({.logit = ranking.run.logits[ranking.images[rank]],
                          .stratum = stratumOf.value(ranking.paths[rank], -1)});
    }
    AuditImage outside;
    const auto imageAt = [&](const QString& path) -> AuditImage& {
        const qsizetype rank = ranking.ranks.value(path, -1);
        return rank < 0 ? outside : images[rank];
    };
    for (const auto& [path, label] : labels.asKeyValueRange()) {
        imageAt(path).label = label;
    }
    for (const QString& path : std::span(checks).first(count)) {
        imageAt(path).checked = isAnswer(imageAt(path).label);
    }
    for (const QString& path : withBursts(ranking.run.marks.keys(), catalog)) {
        imageAt(path).learned = true;
    }
    return images;
}

QSet<QString> withBursts(const QStringList& paths, const Catalog* catalog)
{
    QSet<QString> all(paths.begin(), paths.end());
    if (catalog != nullptr) {
        QSet<qint64> bursts;
        for (const QString& path : paths) {
            bursts << catalog->burstOf.value(path, -1);
        }
        for (const auto& [path, burst] : catalog->burstOf.asKeyValueRange()) {
            if (bursts.contains(burst)) {
                all << path;
            }
        }
    }
    return all;
}

} // namespace kindred
