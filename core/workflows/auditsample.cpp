#include "workflows/auditsample.h"

#include "base/words.h"
#include "project/runformat.h"
#include "workflows/grouping.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// With fewer, some strata may have no answer at all.
constexpr qsizetype kFewestAnswers = 20;
constexpr qsizetype kMaxFoldersNamed = 3;

QString endedSetting(Question question)
{
    return settingFor(question) + u"_ended_audit"_s;
}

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
    if (checks.isEmpty() || ranked < std::min(kFewestAnswers, checks.size())) {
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

Result<std::optional<EndedAudit>> EndedAudit::load(const Project& project, Question question)
{
    return project.setting(endedSetting(question))
        .transform([](const QByteArray& text) -> std::optional<EndedAudit> {
            const QJsonDocument json = QJsonDocument::fromJson(text);
            if (!json.isObject()) {
                return std::nullopt;
            }
            const auto interval = [&](QLatin1StringView key) {
                return Interval{json[key][0].toDouble(), json[key][1].toDouble(),
                                json[key][2].toDouble()};
            };
            return EndedAudit{{json["checks"_L1].toInteger(), json["in_result"_L1].toInteger(),
                               interval("precision"_L1), interval("recall"_L1),
                               interval("missed"_L1)},
                              json["run"_L1].toInteger(),
                              json["threshold"_L1].toDouble(),
                              QDate::fromString(json["date"_L1].toString(), Qt::ISODate),
                              json["left_out"_L1].toString()};
        });
}

Result<> EndedAudit::save(Project& project, Question question) const
{
    const auto array = [](const Interval& interval) {
        return QJsonArray{interval.value, interval.low, interval.high};
    };
    const QJsonObject json{{u"checks"_s, qint64{figures.checks}},
                           {u"in_result"_s, qint64{figures.inResult}},
                           {u"precision"_s, array(figures.precision)},
                           {u"recall"_s, array(figures.recall)},
                           {u"missed"_s, array(figures.missed)},
                           {u"run"_s, run},
                           {u"threshold"_s, threshold},
                           {u"date"_s, date.toString(Qt::ISODate)},
                           {u"left_out"_s, leftOut}};
    return project.setSetting(endedSetting(question),
                              QJsonDocument(json).toJson(QJsonDocument::Compact));
}

} // namespace kindred
