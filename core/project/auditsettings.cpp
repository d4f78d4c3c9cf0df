#include "project/auditsettings.h"

#include "base/errors.h"
#include "project/runformat.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString endedSetting(TaskId taskId)
{
    return settingFor(taskId) + u"_ended_audit"_s;
}

QString goalSetting(TaskId taskId)
{
    return settingFor(taskId) + u"_recall"_s;
}

} // namespace

Result<std::optional<EndedAudit>> EndedAudit::load(const Project& project, TaskId taskId)
{
    TRY_ASSIGN(const QByteArray& text, project.setting(endedSetting(taskId)));
    const QJsonDocument json = QJsonDocument::fromJson(text);
    if (!json.isObject()) {
        return std::nullopt;
    }
    const auto interval = [&](QLatin1StringView key) {
        return Interval{json[key][0].toDouble(), json[key][1].toDouble(), json[key][2].toDouble()};
    };
    return EndedAudit{{json["checks"_L1].toInteger(), json["in_result"_L1].toInteger(),
                       interval("precision"_L1), interval("recall"_L1), interval("missed"_L1)},
                      json["run"_L1].toInteger(),
                      json["threshold"_L1].toDouble(),
                      QDate::fromString(json["date"_L1].toString(), Qt::ISODate),
                      json["left_out"_L1].toString()};
}

Result<> EndedAudit::save(Project& project, TaskId taskId) const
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
    return project.setSetting(endedSetting(taskId),
                              QJsonDocument(json).toJson(QJsonDocument::Compact));
}

Result<std::optional<RecallTarget>> RecallTarget::load(const Project& project, TaskId taskId)
{
    TRY_ASSIGN(const QByteArray& text, project.setting(goalSetting(taskId)));
    const QJsonDocument json = QJsonDocument::fromJson(text);
    return json.isArray() ? std::optional(RecallTarget{json[0].toDouble(), json[1].toBool(),
                                                       std::clamp(json[2].toDouble(), 0.0, 1.0)})
                          : std::nullopt;
}

double RecallTarget::thresholdByShare(const Ranking& ranking) const
{
    const auto size = static_cast<double>(ranking.scores.size());
    return ranking.scores[std::max(0LL, std::llround(share * size) - 1)];
}

Result<> RecallTarget::save(const std::optional<RecallTarget>& target, Project& project,
                            TaskId taskId)
{
    const QByteArray text =
        target ? QJsonDocument(QJsonArray{target->recall, target->surely, target->share})
                     .toJson(QJsonDocument::Compact)
               : QByteArray("");
    return project.setSetting(goalSetting(taskId), text);
}

} // namespace kindred
