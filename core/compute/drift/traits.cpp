#include "compute/drift/traits.h"

#include "compute/metrics/significance.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kindred {
namespace {

/// Strict, since a run makes about a hundred of these tests.
constexpr double kChance = 1e-4;
constexpr double kMinAuc = 0.7;
constexpr double kMinAgreement = 0.75;
/// Smaller than this, the difference between a pair is one that nobody would see.
constexpr double kMinRatio = 0.1;
constexpr double kMinStep = 0.02;

constexpr std::array<std::array<const char*, 2>, Traits::Kinds> kWords{
    {{"darker", "brighter"},
     {"lower in contrast", "higher in contrast"},
     {"blurrier", "sharper"},
     {"smoother", "noisier"},
     {"less colourful", "more colourful"},
     {"bluer", "redder"},
     {"more purple", "greener"},
     {"smaller", "larger"},
     {"less compressed", "recompressed"},
     {"less compressed", "recompressed"}}};

/// The luma's fine structure.
void measureDetail(const std::vector<float>& luma, std::int64_t width, std::int64_t height,
                   Traits& traits)
{
    constexpr std::int64_t kFar = 4;
    double fine = 0;
    double coarse = 0;
    std::vector<float> residuals;
    for (std::int64_t y = 0; y + kFar < height; ++y) {
        for (std::int64_t x = 0; x + kFar < width; ++x) {
            const auto at = [&](std::int64_t right, std::int64_t down) {
                return luma[(y + down) * width + x + right];
            };
            const auto curve = [&](std::int64_t down) {
                return at(0, down) - 2 * at(1, down) + at(2, down);
            };
            fine += std::abs(at(1, 0) - at(0, 0)) + std::abs(at(0, 1) - at(0, 0));
            coarse += std::abs(at(kFar, 0) - at(0, 0)) + std::abs(at(0, kFar) - at(0, 0));
            residuals.push_back(std::abs(curve(0) - 2 * curve(1) + curve(2)));
        }
    }
    if (coarse > 0) {
        // In a small or busy image, edges would rule the median.
        const auto quartile = residuals.begin() + std::ssize(residuals) / 4;
        std::ranges::nth_element(residuals, quartile);
        traits.values[Traits::Sharpness] = static_cast<float>(fine / coarse);
        // The filter has a gain of 6, and a quarter of a normal lies within 1.912 / 6 deviations.
        traits.values[Traits::Noise] = *quartile / 1.912F;
    }
}

std::vector<float> column(std::span<const Traits> images, int kind)
{
    std::vector<float> values;
    std::ranges::transform(images, std::back_inserter(values),
                           [kind](const Traits& traits) { return traits.values.at(kind); });
    return values;
}

/// Whether `higher` is really above `lower`, which holds in most of the pairs too.
bool isAbove(int kind, const RankTest& test, std::span<const Traits> higher,
             std::span<const Traits> lower)
{
    const bool absolute =
        kind == Traits::Brightness || kind == Traits::Warmth || kind == Traits::Tint;
    double agreeing = 0;
    for (std::size_t i = 0; i < higher.size(); ++i) {
        const double high = higher[i].values.at(kind);
        const double step = high - lower[i].values.at(kind);
        agreeing += step > (absolute ? kMinStep : kMinRatio * high) ? 1 : 0;
    }
    return test.p <= kChance && test.auc >= kMinAuc &&
           agreeing >= kMinAgreement * static_cast<double>(higher.size());
}

/// Empty unless most of the group comes from a camera that the reference seldom does.
std::string cameraWords(std::span<const Traits> group, std::span<const Traits> reference)
{
    std::map<std::string, std::int64_t> counts;
    for (const Traits& traits : group) {
        ++counts[traits.camera];
    }
    const auto [camera, hits] =
        *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    const std::int64_t known = std::ranges::count(reference, camera, &Traits::camera);
    const std::int64_t size = std::ssize(group);
    if (2 * hits <= size || 4 * known > std::ssize(reference) ||
        fisherExact(hits, size, hits + known, size + std::ssize(reference)) > kChance) {
        return {};
    }
    return camera.empty() ? "without the reference's camera data"
                          : "from another camera (" + camera + ")";
}

} // namespace

Traits measureTraits(const RgbImage& image)
{
    std::vector<float> luma;
    std::array<double, Traits::Kinds> sums{};
    for (std::size_t i = 0; i < image.pixels.size(); i += 3) {
        const double red = image.pixels[i] / 255.0;
        const double green = image.pixels[i + 1] / 255.0;
        const double blue = image.pixels[i + 2] / 255.0;
        const double value = 0.299 * red + 0.587 * green + 0.114 * blue;
        luma.push_back(static_cast<float>(value));
        sums[Traits::Brightness] += value;
        sums[Traits::Contrast] += value * value;
        sums[Traits::Color] += std::max({red, green, blue}) - std::min({red, green, blue});
        sums[Traits::Warmth] += red - blue;
        sums[Traits::Tint] += green - (red + blue) / 2;
    }
    for (double& sum : sums) {
        sum /= static_cast<double>(luma.size());
    }
    const double mean = sums[Traits::Brightness];
    sums[Traits::Contrast] = std::sqrt(std::max(0.0, sums[Traits::Contrast] - mean * mean));
    Traits traits;
    std::ranges::copy(sums, traits.values.begin());
    measureDetail(luma, image.width, image.height, traits);
    return traits;
}

float measureBlockiness(const RgbImage& image)
{
    constexpr std::int64_t kBlock = 8;
    const auto green = [&](std::int64_t x, std::int64_t y) {
        return static_cast<int>(image.pixels[3 * (y * image.width + x) + 1]);
    };
    // Each pair of places adds a little to both, so that a flat image comes out at 1.
    constexpr double kFloor = 0.5;
    double edges = kFloor;
    double middles = kFloor;
    for (std::int64_t y = kBlock; y < image.height; ++y) {
        for (std::int64_t x = kBlock; x < image.width; ++x) {
            if (x % kBlock == 0) {
                edges += kFloor + std::abs(green(x, y) - green(x - 1, y));
                middles += kFloor + std::abs(green(x - 4, y) - green(x - 5, y));
            }
            if (y % kBlock == 0) {
                edges += kFloor + std::abs(green(x, y) - green(x, y - 1));
                middles += kFloor + std::abs(green(x, y - 4) - green(x, y - 5));
            }
        }
    }
    return static_cast<float>(edges / middles);
}

std::vector<std::string> nameDifferences(std::span<const Traits> group,
                                         std::span<const Traits> nearest,
                                         std::span<const Traits> reference)
{
    std::array<int, Traits::Kinds> signs{};
    for (int kind = 0; kind < Traits::Kinds; ++kind) {
        const std::vector<float> own = column(group, kind);
        const std::vector<float> usual = column(reference, kind);
        if (isAbove(kind, mannWhitney(own, usual), group, nearest)) {
            signs.at(kind) = 1;
        } else if (isAbove(kind, mannWhitney(usual, own), nearest, group)) {
            signs.at(kind) = -1;
        }
    }
    // One cause moves several measures: noise passes for detail and color, and whatever takes
    // detail or contrast away takes noise with it.
    if (signs[Traits::Noise] > 0) {
        signs[Traits::Sharpness] = std::min(0, signs[Traits::Sharpness]);
        signs[Traits::Color] = std::min(0, signs[Traits::Color]);
    } else if (signs[Traits::Sharpness] < 0 || signs[Traits::Contrast] < 0) {
        signs[Traits::Noise] = 0;
    }
    // The two measures of compression share their words, and the file's own table is the surer.
    if (signs[Traits::Quantization] != 0) {
        signs[Traits::Blockiness] = 0;
    }
    std::vector<std::string> words;
    for (int kind = 0; kind < Traits::Kinds; ++kind) {
        if (signs.at(kind) != 0) {
            words.emplace_back(kWords.at(kind).at(signs.at(kind) > 0 ? 1 : 0));
        }
    }
    if (std::string camera = group.empty() ? std::string() : cameraWords(group, reference);
        !camera.empty()) {
        words.push_back(std::move(camera));
    }
    return words;
}

} // namespace kindred
