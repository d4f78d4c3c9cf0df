#include "results/auditsample.h"

#include "base/words.h"
#include "results/groups.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// With fewer, some strata may have no answer at all.
constexpr qsizetype kMinAnswers = 20;
constexpr qsizetype kMaxFoldersNamed = 3;

} // namespace

AuditSample AuditSample::of(const AuditPlan& plan, const QList<RunImage>& images)
{
    AuditSample sample;
    for (const RunImage& image : images) {
        if (image.problem.isEmpty()) {
            sample.stratumOf.insert(image.path, -1);
        }
    }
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

std::vector<AuditImage> AuditSample::measure(const Ranking& ranking, const Labels& labels) const
{
    const qsizetype count = answered(labels);
    // A saved model's next batch has none of the checks.
    const auto ranked =
        std::ranges::count_if(std::span(checks).first(count),
                              [&](const QString& path) { return ranking.ranks.contains(path); });
    if (checks.isEmpty() || ranked < std::min(kMinAnswers, checks.size())) {
        return {};
    }
    const QSet<QString> answers(checks.begin(), checks.begin() + count);
    const QSet<QString> learned = withGroups(ranking.run.marks.keys(), ranking.run);
    std::vector<AuditImage> images;
    for (qsizetype rank = 0; rank < ranking.paths.size(); ++rank) {
        const QString& path = ranking.paths[rank];
        if (const auto stratum = stratumOf.find(path); stratum != stratumOf.end()) {
            const Label label = labels.value(path, Label::None);
            images.push_back({ranking.run.logits[ranking.images[rank]], label, *stratum,
                              isAnswer(label) && answers.contains(path), learned.contains(path)});
        }
    }
    return images;
}

QString AuditSample::describeLeftOut(const Ranking& ranking) const
{
    QMap<QString, qint64> byFolder;
    qint64 count = 0;
    for (const QString& path : checks.isEmpty() ? QStringList() : ranking.paths) {
        if (!stratumOf.contains(path)) {
            ++byFolder[path.section(u'/', -2, -2)];
            ++count;
        }
    }
    if (count == 0) {
        return {};
    }
    QString folders = u"“%1”"_s.arg(byFolder.keys().mid(0, kMaxFoldersNamed).join(u"”, “"_s));
    if (byFolder.size() > kMaxFoldersNamed) {
        folders += u" and "_s + countText(byFolder.size() - kMaxFoldersNamed, u"more folder"_s);
    }
    return u"The audit leaves out %1 in %2, added since it was drawn."_s.arg(
        countText(count, u"image"_s), folders);
}

} // namespace kindred
