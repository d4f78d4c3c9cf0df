#include "dataset/rendering.h"

#include "base/errors.h"

#include <QLocale>
#include <QRegularExpression>
#include <Qt>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMinWhite = 16;
constexpr qint64 kMaxWhite = 0xFFFF'FFFF;
constexpr int kMaxBand = 65'535;

bool isAuto(const QString& text)
{
    return text.trimmed().isEmpty() || text.trimmed() == "auto"_L1;
}

/// A comma before three digits groups thousands, and any other is a decimal one.
std::optional<double> parseValue(QString text)
{
    bool valid = false;
    double value = QLocale(QLocale::English).toDouble(text, &valid);
    if (!valid) {
        value = text.replace(u',', u'.').toDouble(&valid);
    }
    return valid && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace

Result<std::optional<ValueRange>> ValueRange::parse(const QString& text)
{
    static const QRegularExpression between(uR"( ?(?::|to|\.\.) ?)"_s);
    const QStringList ends = text.simplified().replace(u'−', u'-').split(between);
    if (const auto white = parseWhite(text); white && ends.size() == 1) {
        return white;
    }
    const auto low = parseValue(ends.first());
    const auto high = parseValue(ends.last());
    if (ends.size() != 2 || !low || !high || *low >= *high) {
        return misuse("The value range is auto, or a low and a higher value, such as 0:4095 or "
                      "-25:0. \"%1\" is not.",
                      text);
    }
    return ValueRange{*low, *high};
}

Result<std::optional<ValueRange>> ValueRange::parseWhite(const QString& text)
{
    if (isAuto(text)) {
        return std::nullopt;
    }
    const ValueRange range{
        0, static_cast<double>(QLocale(QLocale::English).toLongLong(text.trimmed()))};
    if (!range.white()) {
        return misuse("The white level is auto, or a whole number of 16 or more, such as 4095 for "
                      "12 bits. \"%1\" is not.",
                      text);
    }
    return range;
}

std::optional<qint64> ValueRange::white() const
{
    return low == 0 && high >= kMinWhite && high <= kMaxWhite && high == std::floor(high)
               ? std::optional(static_cast<qint64>(high))
               : std::nullopt;
}

QString ValueRange::text() const
{
    const auto number = [](double value) {
        return QString::number(value, 'f', QLocale::FloatingPointShortest);
    };
    return number(low) + u':' + number(high);
}

Result<QList<int>> parseBands(const QString& text)
{
    static const QRegularExpression between(u"[,; ]+"_s);
    QList<int> bands;
    if (isAuto(text)) {
        return bands;
    }
    for (const QString& word : text.simplified().split(between)) {
        bands << word.toInt();
    }
    if (bands.size() > 3 || std::ranges::min(bands) < 1 || std::ranges::max(bands) > kMaxBand) {
        return misuse("The bands are auto, or up to three numbers from 1 upwards, such as 4,3,2. "
                      "\"%1\" is not.",
                      text);
    }
    return bands;
}

QString bandsText(const QList<int>& bands)
{
    QStringList words;
    for (const int band : bands) {
        words << QString::number(band);
    }
    return words.join(u',');
}

QString Rendering::rangeKey() const
{
    return rangeOrFull().text() + (rangeOrFull().unitFloats ? u" unit"_s : QString());
}

} // namespace kindred
