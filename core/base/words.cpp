#include "base/words.h"

#include "base/errors.h"
#include "base/translation.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {

QString countText(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString countText(qint64 count, const QString& noun)
{
    //: The plural of a noun.
    return countText(count) + u' ' + (count == 1 ? noun : tr("%1s").arg(noun));
}

QString naturalKey(QStringView text)
{
    constexpr qsizetype kDigits = 12;
    QString key;
    const auto sameKind = [](QChar a, QChar b) { return a.isDigit() == b.isDigit(); };
    for (const auto part : text | std::views::chunk_by(sameKind)) {
        if (part.front().isDigit()) {
            key.resize(key.size() + std::max<qsizetype>(0, kDigits - std::ssize(part)), u'0');
        }
        key += QStringView(part.begin(), part.end());
    }
    return key;
}

QString durationText(double seconds)
{
    const qint64 minutes = std::llround(seconds / 60);
    if (seconds < 90) {
        return u"%1 s"_s.arg(std::llround(std::ceil(seconds)));
    }
    return minutes < 90 ? kindred::tr("%1 min").arg(minutes)
                        : kindred::tr("%1 h %2 min").arg(minutes / 60).arg(minutes % 60);
}

std::optional<qint64> parseDuration(const QString& text)
{
    static const QRegularExpression form(
        uR"(^(\d{1,6}(?:[.,]\d{1,2})?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)$)"_s);
    static const QHash<QChar, double> units{{u's', 1}, {u'm', 60}, {u'h', 3600}, {u'd', 86'400}};
    const auto match = form.match(text.simplified().toLower());
    const qint64 seconds = match.hasMatch()
                               ? std::llround(match.captured(1).replace(u',', u'.').toDouble() *
                                              units[match.captured(2).front()])
                               : 0;
    return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

QString bytesText(qint64 bytes)
{
    return QLocale(QLocale::English).formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString overLimitText(qint64 bytes, qint64 limit)
{
    return kindred::tr("its %1 bytes are over the limit of %2 (%3)")
        .arg(countText(bytes), countText(limit),
             QLocale(QLocale::English).formattedDataSize(limit, 0));
}

std::optional<qint64> parseBytes(const QString& text)
{
    // A comma before three digits could be either kind.
    static const QRegularExpression form(
        uR"(^(\d{1,12}(?:\.\d+|,\d\d?)?) ?(?:([kmgt])(i?)b?|b)$)"_s);
    const auto match = form.match(text.simplified().toLower());
    const double unit =
        std::pow(match.capturedLength(3) > 0 ? 1024 : 1000, u" kmgt"_s.indexOf(match.captured(2)));
    const double bytes = match.captured(1).replace(u',', u'.').toDouble() * unit;
    return (match.hasMatch() || text == u'0') && bytes < 1e18 ? std::optional(std::llround(bytes))
                                                              : std::nullopt;
}

QString percentText(double share)
{
    return QString::number(100 * share, 'g', share < 0.995 ? 2 : 3) + u'%';
}

QString shareText(double share)
{
    return share > 0.2 || share <= 0 ? u"about "_s + percentText(share)
                                     : u"about 1 in "_s + countText(std::llround(1 / share));
}

QString scoreText(double score)
{
    if (score >= 0.995 || score < 0.005) {
        return score > 0.5 ? u">0.99"_s : u"<0.01"_s;
    }
    return QString::number(score, 'f', 2);
}

QString pValueText(double p)
{
    return p < 0.001 ? u"p < 0.001"_s : u"p = "_s + QString::number(p, 'g', 2);
}

std::optional<double> parseShare(const QString& text)
{
    static const QRegularExpression ratio(
        uR"(^(?:about )?(\d+) ?(?:in|/) ?(\d+|\d{1,3}(?:,\d{3})+)$)"_s);
    QString typed = text.simplified().toLower();
    double share = 0;
    bool number = true;
    if (const auto match = ratio.match(typed); match.hasMatch()) {
        share = match.captured(1).toDouble() / match.captured(2).remove(u',').toDouble();
    } else {
        const bool percent = typed.endsWith(u'%');
        typed.chop(percent ? 1 : 0);
        share = typed.replace(u',', u'.').toDouble(&number) / (percent ? 100 : 1);
    }
    return number && share >= 0 && share <= 1 ? std::optional(share) : std::nullopt;
}

Result<double> parsePrior(const QString& text)
{
    if (const double share = parseShare(text).value_or(0); share > 0 && share < 1) {
        return share;
    }
    return misuse("The prior is a share of the pool, so it must lie between 0 and "
                  "1, such as 0.02, 2% or 1 in 50. \"%1\" does not.",
                  text);
}

} // namespace kindred
