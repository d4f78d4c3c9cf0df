#include "dataset/preparation.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <Qt>

#include <array>
#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr std::array kEdges{std::pair{"top"_L1, &Crop::top}, std::pair{"bottom"_L1, &Crop::bottom},
                            std::pair{"left"_L1, &Crop::left}, std::pair{"right"_L1, &Crop::right}};

/// The first pixel that stays, and how many do. A pixel that is partly cut goes.
std::pair<int, int> kept(int size, double before, double after)
{
    const auto cut = [size](double share) {
        return static_cast<int>(std::ceil(size * share - 1e-6));
    };
    const int first = std::min(cut(before), size - 1);
    return {first, std::max(1, size - first - cut(after))};
}

} // namespace

Result<Crop> Crop::parse(const QString& text)
{
    // A comma before a digit is a decimal one.
    static const QRegularExpression between(uR"((?:;|,(?!\d)| ) ?(?=[a-z]))"_s);
    static const QRegularExpression edge(uR"(^([a-z]+) ?[=: ] ?(.+)$)"_s);
    const QString typed = text.simplified().toLower();
    Crop crop;
    for (const QString& part : typed == "none"_L1 ? QStringList() : typed.split(between)) {
        const auto match = edge.match(part);
        const auto* named = std::ranges::find(
            kEdges, match.captured(1), [](const auto& entry) { return QString(entry.first); });
        const auto share = parseShare(match.captured(2));
        if (named == kEdges.end() || !share) {
            return misuse(
                "A crop gives a share of the image for top, bottom, left or right, such as "
                "bottom=8% or top=5%,left=0.1. \"%1\" does not.",
                text);
        }
        crop.*named->second = *share;
    }
    return crop.checked();
}

Result<Crop> Crop::checked() const
{
    if (std::min({top, bottom, left, right}) < 0 ||
        std::max(top + bottom, left + right) > kMaxCut + 1e-9) {
        return usageError("A crop must leave at least a quarter of the height and of the width.");
    }
    // So that one crop has one spelling, and one place in the cache.
    Crop rounded;
    for (const auto& [name, share] : kEdges) {
        rounded.*share = std::round(this->*share * 1000) / 1000;
    }
    return rounded;
}

QString Crop::text() const
{
    QStringList parts;
    for (const auto& [name, share] : kEdges) {
        if (this->*share > 0) {
            parts << name + u'=' + QString::number(100 * this->*share) + u'%';
        }
    }
    return parts.isEmpty() ? u"none"_s : parts.join(u',');
}

RgbImage Crop::cut(RgbImage image) const
{
    if (*this == Crop()) {
        return image;
    }
    const auto [x, width] = kept(image.width, left, right);
    const auto [y, height] = kept(image.height, top, bottom);
    RgbImage part{width, height, {}};
    for (qsizetype row = y; row < y + height; ++row) {
        const auto start = image.pixels.begin() + 3 * (row * image.width + x);
        part.pixels.insert(part.pixels.end(), start, start + 3 * qsizetype{width});
    }
    return part;
}

QString Preparation::text() const
{
    QStringList parts;
    if (crop != Crop()) {
        parts << kindred::tr("Images are cropped by %1.").arg(crop.text());
    }
    if (const auto& range = rendering.range; range && range->white()) {
        parts << kindred::tr("In files of more than 8 bits, %1 is white.")
                     .arg(countText(*range->white()));
    } else if (range) {
        parts << kindred::tr("In files of more than 8 bits, %1 is black and %2 is white.")
                     .arg(range->text().section(u':', 0, 0), range->text().section(u':', 1));
    }
    if (!rendering.bands.isEmpty()) {
        parts << kindred::tr("The bands shown are %1.").arg(bandsText(rendering.bands));
    }
    return parts.join(u' ');
}

QJsonObject Preparation::toJson() const
{
    QJsonObject edges;
    for (const auto& [name, share] : kEdges) {
        edges[name] = crop.*share;
    }
    const auto& [range, bands] = rendering;
    const auto white = range.and_then(&ValueRange::white);
    QJsonArray shown;
    std::ranges::copy(bands, std::back_inserter(shown));
    return {{u"crop"_s, edges},
            {u"range"_s, range ? QJsonArray{range->low, range->high} : QJsonValue()},
            {u"white"_s, white ? QJsonValue(*white) : QJsonValue()},
            {u"unit_floats"_s, range && range->unitFloats},
            {u"bands"_s, bands.isEmpty() ? QJsonValue() : shown}};
}

Preparation Preparation::from(const QJsonObject& json)
{
    Crop crop;
    for (const auto& [name, share] : kEdges) {
        crop.*share = json["crop"_L1][name].toDouble();
    }
    // Format 1 has only the white level.
    const ValueRange range{json["range"_L1][0].toDouble(),
                           json["range"_L1][1].toDouble(json["white"_L1].toDouble()),
                           json["unit_floats"_L1].toBool()};
    const QString bands = json["bands"_L1].toVariant().toStringList().join(u',');
    return {crop.checked().value_or(Crop()),
            {range.low < range.high ? std::optional(range) : std::nullopt,
             parseBands(bands).value_or(QList<int>())}};
}

} // namespace kindred
