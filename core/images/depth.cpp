#include "images/depth.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string_view>

namespace kindred {
namespace {

using vips::VImage;

constexpr int kSampledSide = 256;
/// Highlights go somewhat above 1, and counts far above.
constexpr double kHighestUnitPeak = 16;

int colourBands(const VImage& image)
{
    return image.bands() < 3 ? 1 : 3;
}

} // namespace

bool hasWideSamples(const VImage& header)
{
    const std::string_view loader = header.get_string(VIPS_META_LOADER);
    // These loaders know the true depth, and stretch it to 16 bits themselves.
    if (header.format() == VIPS_FORMAT_UCHAR || header.coding() != VIPS_CODING_NONE ||
        loader.starts_with("heif") || loader.starts_with("magick")) {
        return false;
    }
    switch (header.interpretation()) {
    case VIPS_INTERPRETATION_B_W:
    case VIPS_INTERPRETATION_GREY16:
    case VIPS_INTERPRETATION_MULTIBAND:
    case VIPS_INTERPRETATION_RGB:
    case VIPS_INTERPRETATION_RGB16:
    case VIPS_INTERPRETATION_sRGB:
        return true;
    case VIPS_INTERPRETATION_scRGB:
        // libvips takes any floating-point TIFF for linear light, which a saved array is not.
        return loader.starts_with("tiff") && header.get_typeof(VIPS_META_ICC_NAME) == 0;
    default:
        return false;
    }
}

std::optional<double> peakOf(const VImage& image)
{
    const VImage sampled =
        image.extract_band(0, VImage::option()->set("n", colourBands(image)))
            .subsample(image.width() / kSampledSide + 1, image.height() / kSampledSide + 1)
            .cast(VIPS_FORMAT_FLOAT);
    std::size_t size = 0;
    const std::unique_ptr<void, decltype(&g_free)> memory(sampled.write_to_memory(&size), g_free);
    const std::span values(static_cast<float*>(memory.get()), size / sizeof(float));
    std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.0F);
    const auto peak = values.end() - 1 - std::ssize(values) / 1000;
    std::ranges::nth_element(values, peak);
    return vips_band_format_isfloat(image.format()) != 0 && *peak < kHighestUnitPeak
               ? std::nullopt
               : std::optional<double>(std::max(0.0F, *peak));
}

VImage narrowed(const VImage& image, double white)
{
    // Bands beyond one of alpha are no colour that a person sees.
    const int bands = image.bands() <= 4 ? image.bands() : 3;
    const VImage samples = image.extract_band(0, VImage::option()->set("n", bands));
    // NaN marks missing data, and is not equal to itself.
    const VImage known =
        vips_band_format_isfloat(image.format()) == 0
            ? samples
            : samples.relational(samples, VIPS_OPERATION_RELATIONAL_EQUAL).ifthenelse(samples, 0.0);
    return known.linear(255 / white, 0.5, VImage::option()->set("uchar", true))
        .copy(VImage::option()->set("interpretation", colourBands(image) == 1
                                                          ? VIPS_INTERPRETATION_B_W
                                                          : VIPS_INTERPRETATION_sRGB));
}

} // namespace kindred
