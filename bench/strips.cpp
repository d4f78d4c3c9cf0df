#include "bench/strips.h"

#include "base/errors.h"
#include "platform/paths.h"

#include <QImage>
#include <QPainter>

#include <numbers>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr QSize kStripSize(5000, 200);

/// Noise that is drawn at a lower resolution, and so is smooth by that factor each way.
QImage smoothNoise(QSize cell, std::mt19937& random)
{
    QImage noise(kStripSize.width() / cell.width(), kStripSize.height() / cell.height(),
                 QImage::Format_Grayscale8);
    std::ranges::generate(std::span(noise.bits(), noise.sizeInBytes()),
                          [&] { return random() % 256; });
    return noise.scaled(kStripSize, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

QImage stripOf(int number, bool cracked)
{
    std::mt19937 random(number);
    const auto uniform = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
    };
    QImage strip(kStripSize, QImage::Format_RGB32);
    const auto grey = static_cast<int>(uniform(130, 170));
    strip.fill(QColor(grey, grey, grey));
    QPainter painter(&strip);
    for (const auto& [cell, opacity] :
         {std::pair{QSize(250, 50), 0.2}, {{40, 1}, 0.2}, {{2, 2}, 0.1}}) {
        painter.setOpacity(opacity);
        painter.drawImage(0, 0, smoothNoise(cell, random));
    }
    QPolygonF crack{{uniform(100, 4900), uniform(70, 130)}};
    for (double angle = uniform(0, 2 * std::numbers::pi); cracked && crack.size() < 11;
         angle += uniform(-0.6, 0.6)) {
        crack << crack.last() + 8 * QPointF(std::cos(angle), std::sin(angle));
    }
    painter.setOpacity(0.6);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::black, 2));
    painter.drawPolyline(cracked ? crack : QPolygonF());
    painter.end();
    return strip;
}

} // namespace

Result<SceneImages> makeStrips(const QString& folder, int sound, int cracked)
{
    SceneImages strips;
    for (int number = 0; number < sound + cracked; ++number) {
        const QString path = joinPath(folder, u"%1.jpg"_s.arg(number));
        if (!stripOf(number, number >= sound).save(path, "JPEG", 90)) {
            return fail("Cannot write %1.", path);
        }
        strips << SceneImage{ItemId::of(path), {number >= sound ? u"crack"_s : u"sound"_s}};
    }
    return strips;
}

} // namespace kindred
