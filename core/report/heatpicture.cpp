#include "report/heatpicture.h"

#include "base/errors.h"
#include "dataset/decoding/decoder.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "results/groups.h"
#include "results/measures.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kMapSide = 1024;
/// The maps are made and written so many at a time.
constexpr qsizetype kMapsAtOnce = 64;
/// A map is blended up to about this many pixels before it is colored, so that its edges are round.
constexpr double kOverlayPixels = 128 * 128;

/// The surroundings of a wanted thing are a little warm too, and would hide where it is.
constexpr double kMinShownHeat = 0.3;

/// Clear where it is cold, and then from violet through red to yellow, which rise in lightness. It
/// never hides the picture.
QRgb colorOfHeat(double heat)
{
    const double warmth = std::clamp((heat - kMinShownHeat) / (1 - kMinShownHeat), 0.0, 1.0);
    const QColor color =
        QColor::fromHsvF(static_cast<float>(std::fmod(0.8 + 0.35 * warmth, 1)), 1,
                         static_cast<float>(0.6 + 0.4 * std::min(1.0, 2 * warmth)));
    return qRgba(color.red(), color.green(), color.blue(),
                 static_cast<int>(140 * std::min(1.0, 2 * warmth)));
}

QImage overlayOf(const Matrix& heat)
{
    static const QList<QRgb> palette = [] {
        QList<QRgb> colors;
        for (int level = 0; level < 256; ++level) {
            colors << colorOfHeat(level / 255.0);
        }
        return colors;
    }();
    QImage levels(static_cast<int>(heat.cols), static_cast<int>(heat.rows),
                  QImage::Format_Grayscale8);
    for (int row = 0; row < levels.height(); ++row) {
        std::ranges::transform(heat.row(row), levels.scanLine(row), [](float value) {
            return static_cast<uchar>(value > 0 ? 255 * std::min(value, 1.0F) : 0);
        });
    }
    const double factor =
        std::max(4.0, std::sqrt(kOverlayPixels / static_cast<double>(heat.values.size())));
    levels = levels.scaled(levels.size() * factor, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                 .convertToFormat(QImage::Format_Grayscale8);
    levels.reinterpretAsFormat(QImage::Format_Indexed8);
    levels.setColorTable(palette);
    return levels.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

Result<> writeMapPicture(const QString& file, const RunImage& image, const HeatMap& map,
                         const Rendering& rendering)
{
    const auto decoded = decodeFile(image.item.path(), kMapSide, rendering);
    if (map.empty() || !decoded) {
        return fail("%1 has no heat map, since it has changed or cannot be read.",
                    image.item.path());
    }
    QBuffer buffer;
    withHeatMap(QImage(decoded->pixels.data(), decoded->width, decoded->height,
                       qsizetype{3} * decoded->width, QImage::Format_RGB888),
                map)
        .save(&buffer, "PNG");
    return writeFile(file, buffer.data());
}

} // namespace

void paintHeatMap(QPainter& painter, const QRectF& picture, const HeatMap& map)
{
    if (map.empty()) {
        return;
    }
    const QTransform toPicture(picture.width(), 0, 0, picture.height(), picture.left(),
                               picture.top());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(toPicture.mapRect(map.place), overlayOf(map.heat));
}

QImage withHeatMap(const QImage& image, const HeatMap& map)
{
    QImage copy = image.convertToFormat(QImage::Format_RGB32);
    QPainter painter(&copy);
    paintHeatMap(painter, copy.rect(), map);
    painter.end();
    return copy;
}

Result<qsizetype> writeHeatMaps(const QString& folder, const Run& run,
                                const QList<ChosenImage>& images, const Job& job)
{
    FileHashes hashes;
    TRY_ASSIGN(const HeatMapper mapper, HeatMapper::open(run, hashes, job));
    QList<RunImage> scored;
    for (const ChosenImage& image : images) {
        if (image.score) {
            scored << RunImage{image.item, image.hash};
        }
    }
    QStringList names = distinctNames(pathsOf(itemsOf(scored)));
    QByteArray table = csvLine({u"path"_s, u"original"_s});
    for (qsizetype i = 0; i < names.size(); ++i) {
        names[i] = QFileInfo(names[i]).completeBaseName() + u".png"_s;
        table += csvLine({csvPath(names[i]), scored[i].item.path()});
    }
    for (qsizetype first = 0; first < scored.size(); first += kMapsAtOnce) {
        job.report({u"Drawing heat maps"_s, first, scored.size(), Progress::Unit::Images});
        TRY_ASSIGN(const std::vector<HeatMap> maps,
                   mapper.mapsOf(scored.mid(first, kMapsAtOnce), {job.stop}));
        std::vector<Result<>> written(maps.size());
        inParallel(std::ssize(maps), [&](std::int64_t i) {
            written[i] =
                writeMapPicture(joinPath(folder, names.at(first + i)), scored.at(first + i),
                                maps[i], run.settings.encoder.preparation.rendering);
        });
        for (const Result<>& one : written) {
            TRY(one);
        }
    }
    TRY(writeFile(joinPath(folder, u"maps.csv"_s), table));
    return scored.size();
}

} // namespace kindred
