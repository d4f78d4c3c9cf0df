#include "pipeline/preview.h"

#include "base/errors.h"
#include "dataset/rangesurvey.h"
#include "dataset/scanner.h"
#include "encoders/pixels/pixelencoder.h"
#include "features/embedder.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <Qt>

namespace kindred {
namespace {

QImage fromPlanes(std::span<const float> planes, int side)
{
    QImage image(side, side, QImage::Format_RGB32);
    const std::size_t size = planes.size() / 3;
    for (std::size_t i = 0; i < size; ++i) {
        const auto level = [&](std::size_t plane) {
            return std::clamp(qRound(255 * planes[plane * size + i]), 0, 255);
        };
        image.setPixel(static_cast<int>(i) % side, static_cast<int>(i) / side,
                       qRgb(level(0), level(1), level(2)));
    }
    return image;
}

} // namespace

Result<QImage> seenByModel(const QString& path, const EncoderChoice& encoder)
{
    const auto resolved =
        encoder.name == kNoEncoder ? resolveEncoder(encoder, {}) : ResolvedEncoder();
    const auto image = readImageFile(path).and_then(
        [&](const ImageFile& file) { return decodeForEncoder(file.bytes, encoder.preparation); });
    if (!resolved || !image) {
        return resolved ? fail("%1 cannot be read: %2.", path, messageOf(image.error()))
                        : passOn(resolved);
    }
    const int side = resolved->side();
    QImage seen;
    TRY(makePixelEncoder(side)->embed(
        1, [&](std::size_t) { return std::optional<RgbImage>(*image); },
        [&](std::size_t, const Encoding& encoding) {
            seen = fromPlanes(encoding.at(EncoderOutput::Pixels), side);
            return Result<>();
        },
        {}));
    return seen;
}

Result<Preparation> writePreview(const QString& path, EncoderChoice encoder, const QString& target,
                                 const Job& job)
{
    const QString key = QStringLiteral("Software");
    const QString mark = QStringLiteral("kindred preview");
    const bool taken = QFileInfo::exists(target) && (!QFileInfo(target).isFile() ||
                                                     QImageReader(target, "png").text(key) != mark);
    if (taken || !target.endsWith(u".png", Qt::CaseInsensitive)) {
        return misuse("The preview needs a name that ends in .png, and is new or an earlier "
                      "preview's. %1 is not.",
                      target);
    }
    if (Rendering& rendering = encoder.preparation.rendering; readExtremes(path, rendering.bands)) {
        FileSample beside(
            scanFolder(QFileInfo(normalPath(path)).path(), job).value_or(Scan()).images);
        beside.add(normalPath(path));
        TRY_ASSIGN(const auto survey, surveyRange(beside, rendering, job));
        rendering.range = survey.range;
    }
    TRY(checkEncoder(encoder));
    TRY_ASSIGN(QImage seen, seenByModel(path, encoder));
    QBuffer png;
    seen.setText(key, mark);
    seen.save(&png, "PNG");
    TRY(job.stop.stop_requested() ? stopped() : writeFile(target, png.data()));
    return encoder.preparation;
}

} // namespace kindred
