#include "dataset/decoding/hdr.h"

#include <libheif/heif.h>

#include <cmath>
#include <memory>

namespace kindred {
namespace {

using vips::VImage;

constexpr int kLevels = 65'536;
/// In units of reference white, the light from which all is white, and where the roll-off starts.
constexpr double kBrightest = 4;
constexpr double kKnee = 0.8;

template <typename T, auto release>
using Owned = std::unique_ptr<T, decltype([](T* pointer) { release(pointer); })>;

std::optional<heif_color_profile_nclx> colorCodesOf(const QByteArray& bytes)
{
    const Owned<heif_context, heif_context_free> context(heif_context_alloc());
    Owned<heif_image_handle, heif_image_handle_release> picture;
    Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> codes;
    heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr);
    heif_context_get_primary_image_handle(context.get(), std::out_ptr(picture));
    if (picture) {
        heif_image_handle_get_nclx_color_profile(picture.get(), std::out_ptr(codes));
    }
    return codes ? std::optional(*codes) : std::nullopt;
}

/// The curve of SMPTE ST 2084, over a reference white of 203 cd/m².
double lightOfPq(double signal)
{
    const double power = std::pow(signal, 1 / 78.84375);
    const double ratio = std::max(0.0, power - 0.8359375) / (18.8515625 - 18.6875 * power);
    return 10'000 * std::pow(ratio, 1 / 0.1593017578125) / 203;
}

/// The inverse of HLG's camera curve, over reference white at a signal of 75%.
double lightOfHlg(double signal)
{
    const double scene = signal <= 0.5
                             ? signal * signal / 3
                             : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return scene / 0.265;
}

double srgbByteOf(double shareOfBrightest)
{
    double light = kBrightest * shareOfBrightest;
    if (light > kKnee) {
        light = 1 - (1 - kKnee) * std::exp((kKnee - light) / (1 - kKnee));
    }
    return std::round(
        255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
}

/// `curve` takes 0 to 1.
VImage lookedUp(const VImage& sixteenBits, double (*curve)(double))
{
    std::vector<float> table(kLevels);
    for (int level = 0; level < kLevels; ++level) {
        table[level] = static_cast<float>(curve(level / (kLevels - 1.0)));
    }
    return sixteenBits.maplut(VImage(vips_image_new_from_memory_copy(
        table.data(), table.size() * sizeof(float), kLevels, 1, 1, VIPS_FORMAT_FLOAT)));
}

VImage inSrgbPrimaries(const VImage& light, heif_color_primaries primaries)
{
    std::array fromBt2020{1.6605,  -0.5876, -0.0728, -0.1246, 1.1329,
                          -0.0083, -0.0182, -0.1006, 1.1187};
    std::array fromP3{1.2249, -0.2249, 0.0, -0.0421, 1.0421, 0.0, -0.0196, -0.0786, 1.0983};
    auto& matrix = primaries == heif_color_primaries_SMPTE_EG_432_1 ? fromP3 : fromBt2020;
    return primaries == heif_color_primaries_ITU_R_BT_709_5
               ? light
               : light.recomb(VImage::new_matrix(3, 3, matrix.data(), 9));
}

} // namespace

VImage toneMapped(const QByteArray& bytes, const VImage& image)
{
    const auto codes = colorCodesOf(bytes);
    const auto curve =
        codes ? codes->transfer_characteristics : heif_transfer_characteristic_unspecified;
    const bool pq = curve == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ;
    if (!pq && curve != heif_transfer_characteristic_ITU_R_BT_2100_0_HLG) {
        return image;
    }
    const VImage signal = withoutProfile(image).colourspace(VIPS_INTERPRETATION_RGB16);
    const VImage light =
        inSrgbPrimaries(lookedUp(signal.extract_band(0, VImage::option()->set("n", 3)),
                                 pq ? lightOfPq : lightOfHlg),
                        codes->color_primaries);
    VImage srgb = lookedUp((light * (kLevels / kBrightest)).cast(VIPS_FORMAT_USHORT), srgbByteOf);
    if (signal.has_alpha()) {
        srgb = srgb.bandjoin(signal[3] / 257);
    }
    return withInterpretation(srgb.cast(VIPS_FORMAT_UCHAR), VIPS_INTERPRETATION_sRGB);
}

} // namespace kindred
