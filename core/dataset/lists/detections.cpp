#include "dataset/lists/detections.h"

#include "base/words.h"
#include "compute/try.h"
#include "dataset/containers/container.h"
#include "dataset/lists/jsonfile.h"
#include "dataset/lists/pathresolver.h"

#include <QJsonArray>
#include <QRectF>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Empty unless it has a confidence, and a box as left, top, width and height in shares.
std::optional<Detection> detectionIn(const QJsonValue& json, const QJsonObject& categories)
{
    // MegaDetector's own boxes may pass an edge by a little.
    constexpr double kSlack = 0.5;
    const QJsonArray bbox = json["bbox"_L1].toArray();
    const double confidence = json["conf"_L1].toDouble(-1);
    const auto isShare = [](const QJsonValue& value) {
        return value.isDouble() && std::abs(value.toDouble() - 0.5) <= 0.5 + kSlack;
    };
    if (bbox.size() != 4 || !std::ranges::all_of(bbox, isShare) || confidence < 0 ||
        confidence > 1) {
        return std::nullopt;
    }
    const QRectF box =
        QRectF(bbox[0].toDouble(), bbox[1].toDouble(), bbox[2].toDouble(), bbox[3].toDouble())
            .normalized();
    const auto edge = [](double share) { return static_cast<float>(std::clamp(share, 0.0, 1.0)); };
    const QString category = json["category"_L1].toVariant().toString();
    return Detection{{edge(box.left()), edge(box.top()), edge(box.right()), edge(box.bottom())},
                     confidence,
                     categories[category].toString(category)};
}

Result<QList<Detection>> detectionsOfEntry(const QString& name, const QJsonArray& list,
                                           const QJsonObject& categories, const QString& file)
{
    QList<Detection> found;
    for (const QJsonValue json : list) {
        const auto detection = detectionIn(json, categories);
        if (!detection) {
            return fail("A detection of \"%1\" in %2 lacks a conf from 0 to 1, or a bbox of left, "
                        "top, width and height as shares of the image.",
                        name.left(200), file);
        }
        found << *detection;
    }
    std::ranges::stable_sort(found, std::greater(), &Detection::confidence);
    return found;
}

/// A video has one entry, whose detections name their frames. Each of Kindred's frames takes those
/// of the detector's frame that is nearest to it in time. Each page of a stack takes them all.
QHash<ItemId, QJsonArray> detectionsByImage(const QString& path, const QJsonValue& entry)
{
    const QJsonArray all = entry["detections"_L1].toArray();
    const auto clip =
        hasVideoSuffix(path) ? openContainer(fileOf(path)).value_or(nullptr) : nullptr;
    QMap<double, QJsonArray> byFrame;
    for (const QJsonValue number : clip ? entry["frames_processed"_L1].toArray() : QJsonArray()) {
        byFrame[number.toDouble()];
    }
    for (const QJsonValue detection : clip ? all : QJsonArray()) {
        byFrame[detection["frame_number"_L1].toDouble()] << detection;
    }
    const QList<double> numbers = byFrame.keys();
    QHash<ItemId, QJsonArray> byImage;
    for (const ItemId item : itemsAt(path)) {
        const auto distance = [&](double number) {
            return std::abs(number - Fragment::of(item.path()).seconds() *
                                         entry["frame_rate"_L1].toDouble(clip->frameRate));
        };
        byImage[item] = numbers.isEmpty() ? all : byFrame[std::ranges::min(numbers, {}, distance)];
    }
    return byImage;
}

} // namespace

double Detections::scoreOf(ItemId item) const
{
    return ofImages.value(item).value(0).confidence;
}

QList<Detection> Detections::believedIn(ItemId item) const
{
    QList<Detection> believed = ofImages.value(item);
    believed.removeIf([this](const Detection& one) { return one.confidence < threshold; });
    return believed;
}

QList<Box> Detections::boxesIn(ItemId item) const
{
    QList<Box> boxes;
    std::ranges::transform(believedIn(item), std::back_inserter(boxes), &Detection::box);
    return boxes;
}

bool isMegaDetectorOutput(const QJsonObject& json)
{
    return json["detection_categories"_L1].isObject() && json["images"_L1].isArray();
}

Result<Detections> readDetections(const QString& file, const QStringList& roots)
{
    TRY_ASSIGN(const QJsonObject json, readJsonFile(file));
    if (!isMegaDetectorOutput(json)) {
        return fail("%1 is not MegaDetector's output, which has images and detection_categories.",
                    file);
    }
    Detections detections;
    detections.threshold = std::clamp(
        json["info"_L1]["detector_metadata"_L1]["typical_detection_threshold"_L1].toDouble(
            detections.threshold),
        0.001, 0.999);
    const QJsonObject categories = json["detection_categories"_L1].toObject();
    const PathResolver resolver(file, roots);
    QStringList unusable;
    for (const QJsonValue entry : json["images"_L1].toArray()) {
        const QString name = entry["file"_L1].toString();
        const QStringList paths = resolver.filesFor(name);
        if (paths.size() > 1 && resolver.isInPool(paths[1])) {
            return fail("\"%1\" in %2 could mean %3 or %4. Give the full path.", name, file,
                        paths[0], paths[1]);
        }
        if (paths.isEmpty() || !entry["detections"_L1].isArray()) {
            unusable << name.left(200);
            if (!paths.isEmpty()) {
                detections.failures[ItemId::of(paths.first())] =
                    entry["failure"_L1].toString(u"Failure"_s);
            }
            continue;
        }
        for (const auto& [item, list] : detectionsByImage(paths.first(), entry).asKeyValueRange()) {
            TRY_ASSIGN(detections.ofImages[item], detectionsOfEntry(name, list, categories, file));
        }
    }
    if (!unusable.isEmpty()) {
        detections.warning =
            u"%1 in %2 matched no file or failed in the detector, such as \"%3\"."_s.arg(
                countText(unusable.size(), u"image"_s), file, unusable.first());
    }
    if (detections.ofImages.isEmpty()) {
        return fail("%1 gives no usable image. %2", file,
                    unusable.isEmpty() ? u"It lists none."_s : detections.warning);
    }
    return detections;
}

} // namespace kindred
