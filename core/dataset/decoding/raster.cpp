#include "dataset/decoding/raster.h"

#include "base/words.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>

namespace kindred {
namespace {

using vips::VImage;

constexpr int kSampledSide = 256;
/// Maps mark missing data with such values, often without saying so.
constexpr std::array kUsualNoData{-9999.0F, -32768.0F};
constexpr float kLargestValue = 1e30F;

VImage colorsOf(const Raster& raster)
{
    return raster.image.extract_band(
        0, VImage::option()->set("n", raster.image.bands() - (raster.alpha ? 1 : 0)));
}

VipsInterpretation interpretationFor(std::size_t colors, bool sixteenBits)
{
    if (colors == 1) {
        return sixteenBits ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    }
    return sixteenBits ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
}

} // namespace

bool hasPlainBands(const VImage& image)
{
    constexpr std::array kPlain{VIPS_INTERPRETATION_B_W,       VIPS_INTERPRETATION_GREY16,
                                VIPS_INTERPRETATION_MULTIBAND, VIPS_INTERPRETATION_RGB,
                                VIPS_INTERPRETATION_RGB16,     VIPS_INTERPRETATION_sRGB};
    return image.coding() == VIPS_CODING_NONE &&
           std::ranges::contains(kPlain, image.interpretation());
}

Result<Raster> withBands(Raster raster, const QList<int>& bands)
{
    const VImage image = raster.image;
    const int colors = raster.alpha.value_or(image.bands());
    if (!hasPlainBands(image)) {
        return raster;
    }
    if (!bands.isEmpty() && std::ranges::max(bands) > image.bands()) {
        return fail("it has %1, so band %2 cannot be shown",
                    countText(image.bands(), QStringLiteral("band")),
                    QString::number(std::ranges::max(bands)));
    }
    QList<int> first(std::clamp(colors, 1, 3));
    std::ranges::iota(first, 1);
    QList<int> shown = bands.isEmpty() ? first : bands;
    // Some programs call any fourth band transparency, and a person who chooses it knows better.
    if (raster.alpha && shown.contains(*raster.alpha + 1)) {
        raster.alpha.reset();
    }
    if (shown.size() == 2) {
        shown << shown.first();
    }
    if (shown != first || image.bands() != shown.size() + (raster.alpha ? 1 : 0)) {
        std::vector<VImage> planes;
        for (const int band : std::as_const(shown)) {
            planes.push_back(image[band - 1]);
        }
        if (raster.alpha) {
            planes.push_back(image[*raster.alpha]);
            raster.alpha = static_cast<int>(shown.size());
        }
        raster.image = VImage::bandjoin(planes);
    }
    raster.image =
        withInterpretation(shown == first ? raster.image : withoutProfile(raster.image),
                           interpretationFor(shown.size(), image.format() == VIPS_FORMAT_USHORT));
    return raster;
}

std::optional<Extremes> extremesOf(const Raster& raster)
{
    const VImage sampled = colorsOf(raster)
                               .subsample(raster.image.width() / kSampledSide + 1,
                                          raster.image.height() / kSampledSide + 1)
                               .cast(VIPS_FORMAT_FLOAT);
    std::size_t size = 0;
    const std::unique_ptr<void, decltype(&g_free)> memory(sampled.write_to_memory(&size), g_free);
    std::span values(static_cast<float*>(memory.get()), size / sizeof(float));
    const auto missing = std::ranges::remove_if(values, [&](float value) {
        return std::isnan(value) || std::abs(value) > kLargestValue || value == raster.noData ||
               std::ranges::contains(kUsualNoData, value);
    });
    values = values.first(values.size() - missing.size());
    if (values.empty()) {
        return std::nullopt;
    }
    const auto valueAt = [&](std::ptrdiff_t rank) {
        std::ranges::nth_element(values, values.begin() + rank);
        return values[rank];
    };
    const std::ptrdiff_t strays = std::ssize(values) / 1000;
    return Extremes{valueAt(strays), valueAt(std::ssize(values) - 1 - strays), raster.isFloat()};
}

VImage mapped(const Raster& raster, ValueRange range)
{
    if (raster.isFloat() && range.unitFloats) {
        range = {0, 1};
    }
    // A profile may be linear, and 8 bits of that would leave few levels for the shadows.
    const bool sixteenBits = hasOtherProfile(raster.image);
    const double top = sixteenBits ? 65'535 : 255;
    const auto scaled = [&](const VImage& samples, double black, double white) {
        const double gain = top / (white - black);
        return samples.linear(gain, 0.5 - gain * black)
            .cast(sixteenBits ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR);
    };
    const auto [black, white] =
        raster.whiteIsZero ? std::pair(range.high, range.low) : std::pair(range.low, range.high);
    VImage colors = colorsOf(raster);
    if (raster.isFloat()) {
        // NaN marks missing data too, and is not equal to itself.
        colors =
            colors.relational(colors, VIPS_OPERATION_RELATIONAL_EQUAL).ifthenelse(colors, black);
    }
    if (raster.noData) {
        colors = (colors == *raster.noData).ifthenelse(black, colors);
    }
    const VipsInterpretation interpretation = interpretationFor(colors.bands(), sixteenBits);
    VImage image = scaled(colors, black, white);
    if (raster.alpha) {
        const double opaque =
            raster.isFloat() ? 1 : vips_image_get_format_max(raster.image.format());
        image = image.bandjoin(scaled(raster.image[*raster.alpha], 0, opaque));
    }
    return withInterpretation(withMetadataOf(raster.image, image), interpretation);
}

} // namespace kindred
