#include "bench/corruptions.h"

#include <QBuffer>

#include <algorithm>
#include <array>
#include <cmath>

namespace kindred {
namespace {

using Levels = std::array<double, kCorruptionLevels>;

constexpr std::array<Levels, kCorruptionKinds> kAmounts{{{0.04, 0.06, 0.08, 0.09, 0.10},
                                                         {0.01, 0.02, 0.03, 0.05, 0.07},
                                                         {0.5, 0.75, 1, 1.25, 1.5},
                                                         {0.75, 0.5, 0.4, 0.3, 0.15},
                                                         {0.05, 0.1, 0.15, 0.2, 0.3},
                                                         {0.6, 0.5, 0.4, 0.3, 0.25},
                                                         {25, 18, 15, 10, 7}}};

/// An RGB888 image's value in [0, 1]. Places outside it take the nearest edge's.
double valueAt(const QImage& image, int x, int y, int channel)
{
    const uchar* line = image.constScanLine(std::clamp(y, 0, image.height() - 1));
    return line[3 * std::clamp(x, 0, image.width() - 1) + channel] / 255.0;
}

/// An image of the same size, with `value(x, y, channel)` at each place.
QImage painted(QSize size, const auto& value)
{
    QImage image(size, QImage::Format_RGB888);
    for (int y = 0; y < size.height(); ++y) {
        for (int i = 0; i < 3 * size.width(); ++i) {
            image.scanLine(y)[i] = std::lround(255 * std::clamp(value(i / 3, y, i % 3), 0.0, 1.0));
        }
    }
    return image;
}

QImage blurred(const QImage& image, double deviation)
{
    const int reach = static_cast<int>(std::ceil(3 * deviation));
    return painted(image.size(), [&](int x, int y, int channel) {
        double sum = 0;
        double weights = 0;
        for (int dy = -reach; dy <= reach; ++dy) {
            for (int dx = -reach; dx <= reach; ++dx) {
                const double weight = std::exp(-(dx * dx + dy * dy) / (2 * deviation * deviation));
                sum += weight * valueAt(image, x + dx, y + dy, channel);
                weights += weight;
            }
        }
        return sum / weights;
    });
}

QImage resized(const QImage& image, QSize size, Qt::TransformationMode mode)
{
    return image.scaled(size, Qt::IgnoreAspectRatio, mode).convertToFormat(QImage::Format_RGB888);
}

QImage compressed(const QImage& image, int quality)
{
    QBuffer file;
    image.save(&file, "JPEG", quality);
    return QImage::fromData(file.data());
}

} // namespace

QImage corrupted(const QImage& image, Corruption kind, int level, std::mt19937_64& random)
{
    const QImage rgb = image.convertToFormat(QImage::Format_RGB888);
    const double amount = kAmounts.at(std::to_underlying(kind)).at(level);
    const auto eachValue = [&](const auto& change) {
        return painted(rgb.size(), [&](int x, int y, int channel) {
            return change(valueAt(rgb, x, y, channel), channel);
        });
    };
    std::normal_distribution<double> noise(0, amount);
    std::uniform_real_distribution<double> uniform;
    switch (kind) {
    case Corruption::Noise:
        return eachValue([&](double value, int) { return value + noise(random); });
    case Corruption::SaltAndPepper:
        return eachValue([&](double value, int) {
            const double draw = uniform(random) / amount;
            return draw < 1 ? std::round(draw) : value;
        });
    case Corruption::Blur:
        return blurred(rgb, amount);
    case Corruption::Contrast: {
        const QImage mean = resized(rgb, {1, 1}, Qt::SmoothTransformation);
        return eachValue([&](double value, int channel) {
            return std::lerp(valueAt(mean, 0, 0, channel), value, amount);
        });
    }
    case Corruption::Brightness:
        return eachValue([&](double value, int) { return value + amount; });
    case Corruption::Pixelation:
        return resized(resized(rgb, rgb.size() * amount, Qt::SmoothTransformation), rgb.size(),
                       Qt::FastTransformation);
    case Corruption::Jpeg:
        break;
    }
    return compressed(rgb, static_cast<int>(amount));
}

} // namespace kindred
