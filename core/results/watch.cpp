#include "results/watch.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>

#include "base/errors.h"
#include "base/words.h"

using namespace Qt::StringLiterals;

namespace kindred {

Result<WatchSettings> WatchSettings::parse(const QString& imagesPerFalseAlarm,
                                           const QString& silence)
{
    static const QRegularExpression thousands(uR"([,._' ](?=\d{3}(\D|$)))"_s);
    constexpr double kMost = 1e15;
    const double images = imagesPerFalseAlarm.isEmpty()
                              ? kDefaultImagesPerFalseAlarm
                              : imagesPerFalseAlarm.trimmed().remove(thousands).toDouble();
    if (std::isnan(images) || images < kMinImagesPerFalseAlarm || images > kMost) {
        return misuse("One false alarm is allowed in a number of images from %1 upwards, such as "
                      "100000. \"%2\" is no such number.",
                      countText(kMinImagesPerFalseAlarm), imagesPerFalseAlarm);
    }
    const auto seconds = silence.isEmpty() ? 0 : parseDuration(silence);
    if (!seconds) {
        return misuse(
            "A silence is a time with its unit, such as 90s, 10min, 2h or 1d. \"%1\" is not.",
            silence);
    }
    return WatchSettings{std::llround(images), *seconds};
}

QStringList WatchState::alarmCauses() const
{
    QStringList causes;
    if (test && test->alarm) {
        causes << (test->alarm->outlying ? u"outlying"_s : u"drift"_s);
    }
    if (!frozen.isEmpty()) {
        causes << u"frozen"_s;
    }
    if (silent) {
        causes << u"silent"_s;
    }
    return causes;
}

QJsonObject WatchEvent::make(const QString& kind, const Watch& watch, QJsonObject more)
{
    more[u"event"_s] = kind;
    more[u"time"_s] = utcText(QDateTime::currentSecsSinceEpoch());
    more[u"folder"_s] = watch.folder;
    return more;
}

QString WatchEvent::kind() const
{
    return json["event"_L1].toString();
}

bool WatchEvent::isOfImage() const
{
    return QStringList{u"hit"_s, u"flag"_s, u"scored"_s, u"skipped"_s}.contains(kind());
}

QString utcText(qint64 seconds)
{
    return QDateTime::fromSecsSinceEpoch(seconds, QTimeZone::UTC).toString(Qt::ISODate);
}

} // namespace kindred
