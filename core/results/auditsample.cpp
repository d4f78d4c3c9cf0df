#include "results/auditsample.h"

#include "base/translation.h"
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
            sample.stratumOf.insert(image.item, -1);
        }
    }
    for (int stratum = 0; stratum < std::ssize(plan.strata); ++stratum) {
        for (const std::int64_t image : plan.strata[stratum]) {
            sample.stratumOf.insert(images.value(image).item, stratum);
        }
    }
    for (const std::int64_t image : plan.checks) {
        sample.checks << images.value(image).item;
    }
    return sample;
}

qsizetype AuditSample::answered(const Labels& labels) const
{
    return std::ranges::find_if_not(checks,
                                    [&](const ItemId item) { return labels.contains(item); }) -
           checks.begin();
}

std::vector<AuditImage> AuditSample::measure(const Ranking& ranking, const Labels& labels) const
{
    const qsizetype count = answered(labels);
    // A saved model's next batch has none of the checks.
    const auto ranked =
        std::ranges::count_if(std::span(checks).first(count),
                              [&](const ItemId item) { return ranking.ranks.contains(item); });
    if (checks.isEmpty() || ranked < std::min(kMinAnswers, checks.size())) {
        return {};
    }
    const QSet<ItemId> answers(checks.begin(), checks.begin() + count);
    const QSet<ItemId> learned = withGroups(ranking.run.marks.keys(), ranking.run);
    std::vector<AuditImage> images;
    for (const Rank rank : ranking.items.indices()) {
        const ItemId item = ranking.items[rank];
        if (stratumOf.contains(item)) {
            const Label label = labels.value(item, Label::None);
            images.push_back({ranking.run.logits[ranking.images[rank]], label,
                              stratumOf.value(item), isAnswer(label) && answers.contains(item),
                              learned.contains(item)});
        }
    }
    return images;
}

QString AuditSample::describeLeftOut(const Ranking& ranking) const
{
    QMap<QString, qint64> byFolder;
    qint64 count = 0;
    for (const ItemId item : checks.isEmpty() ? Items() : Items(ranking.items)) {
        if (!stratumOf.contains(item)) {
            ++byFolder[fileNameOf(item.folder()).toString()];
            ++count;
        }
    }
    if (count == 0) {
        return {};
    }
    QString folders = u"“%1”"_s.arg(byFolder.keys().mid(0, kMaxFoldersNamed).join(u"”, “"_s));
    if (byFolder.size() > kMaxFoldersNamed) {
        folders += kindred::tr(" and ") +
                   countText(byFolder.size() - kMaxFoldersNamed, kindred::tr("more folder"));
    }
    return kindred::tr("The audit leaves out %1 in %2, added since it was drawn.")
        .arg(countText(count, kindred::tr("image")), folders);
}

} // namespace kindred
