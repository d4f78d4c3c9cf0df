#include "report/foundboxes.h"

#include "compute/try.h"
#include "pipeline/heatmapper.h"

#include <QTransform>

#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kBoxesAtOnce = 256;

QList<FoundBox> drawnBoxes(const Findings& findings, const ChosenImage& image)
{
    QList<FoundBox> boxes;
    for (const ChosenImage::Prediction& prediction :
         image.positive ? image.predictions : decltype(image.predictions)()) {
        const qsizetype k = findings.sortLabels.indexOf(prediction.name);
        for (const Box& box : (k < 0 ? findings.marks : findings.sortLabels.classes[k].marks)
                                  .value(image.item)
                                  .boxes) {
            if (box.wanted) {
                boxes << FoundBox{{box, 1}, FoundBox::Source::Person, {prediction}};
            }
        }
    }
    return boxes;
}

QList<FoundBox> detectedBoxes(const Detections& detections, const ChosenImage& image)
{
    QList<FoundBox> boxes;
    for (const Detection& detection : detections.ofImages.value(image.item)) {
        boxes << FoundBox{detection, FoundBox::Source::Detector};
        if (image.positive && detection.confidence >= detections.threshold) {
            boxes.last().predictions = image.predictions;
        }
    }
    return boxes;
}

Box hottestBox(const HeatMap& map)
{
    const QRectF cells = hottestRegion(map.heat);
    const QRectF box = QTransform(map.place.width() / static_cast<double>(map.heat.cols), 0, 0,
                                  map.place.height() / static_cast<double>(map.heat.rows),
                                  map.place.left(), map.place.top())
                           .mapRect(cells);
    return {static_cast<float>(box.left()), static_cast<float>(box.top()),
            static_cast<float>(box.right()), static_cast<float>(box.bottom())};
}

/// `wanting` are indices into `images` and `boxes`.
Result<> addHottestBoxes(const Run& run, const QList<ChosenImage>& images,
                         const QList<qsizetype>& wanting, const Job& job,
                         QList<QList<FoundBox>>& boxes)
{
    FileHashes hashes;
    TRY_ASSIGN(const HeatMapper mapper, HeatMapper::open(run, hashes, job));
    for (qsizetype first = 0; first < wanting.size(); first += kBoxesAtOnce) {
        job.report({u"Finding boxes"_s, first, wanting.size(), Progress::Unit::Images});
        const QList<qsizetype> block = wanting.mid(first, kBoxesAtOnce);
        QList<RunImage> scored;
        for (const qsizetype i : block) {
            scored << RunImage{images[i].item, images[i].hash};
        }
        TRY_ASSIGN(const std::vector<HeatMap> maps, mapper.mapsOf(scored, {job.stop}));
        for (const auto& [i, map] : std::views::zip(block, maps)) {
            if (!map.empty()) {
                boxes[i].prepend({{hottestBox(map), images[i].labeled ? 1 : *images[i].score},
                                  FoundBox::Source::HeatMap,
                                  images[i].predictions});
            }
        }
    }
    return {};
}

} // namespace

QRect hottestRegion(const Matrix& heat)
{
    std::vector<float> sorted = heat.values;
    std::ranges::sort(sorted);
    const float warm = std::midpoint(sorted[sorted.size() / 2], sorted.back());
    const auto columns = static_cast<int>(heat.cols);
    const QRect whole(0, 0, columns, static_cast<int>(heat.rows));
    const auto hottest =
        static_cast<int>(std::ranges::max_element(heat.values) - heat.values.begin());

    QRect region;
    std::vector<bool> seen(heat.values.size());
    for (QList<QPoint> waiting{{hottest % columns, hottest / columns}}; !waiting.isEmpty();) {
        const QPoint cell = waiting.takeLast();
        const int index = cell.y() * columns + cell.x();
        if (whole.contains(cell) && !seen[index] && heat.values[index] >= warm) {
            seen[index] = true;
            region |= QRect(cell, cell);
            waiting << cell + QPoint(1, 0) << cell - QPoint(1, 0) << cell + QPoint(0, 1)
                    << cell - QPoint(0, 1);
        }
    }
    return region;
}

Result<Detections> detectionsOf(const Findings& findings)
{
    const QString& file = findings.run.settings.detections;
    return file.isEmpty() ? Detections() : readDetections(file, findings.roots);
}

Result<QList<QList<FoundBox>>> findBoxes(const Findings& findings, const Detections& detections,
                                         const QList<ChosenImage>& images, const Job& job)
{
    const Run& run = findings.run;
    QList<QList<FoundBox>> boxes;
    QList<qsizetype> wanting;
    for (const ChosenImage& image : images) {
        QList<FoundBox> own = drawnBoxes(findings, image);
        own = own.isEmpty() ? detectedBoxes(detections, image) : own;
        if (image.positive && image.score && (own.isEmpty() || own.first().predictions.isEmpty())) {
            wanting << boxes.size();
        }
        boxes << own;
    }
    if (run.detail == DetailOutcome::Patches && !wanting.isEmpty()) {
        TRY(addHottestBoxes(run, images, wanting, job, boxes));
    }
    return boxes;
}

} // namespace kindred
