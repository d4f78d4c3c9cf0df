#include "report/megadetector.h"

#include "compute/try.h"
#include "dataset/containers/container.h"
#include "platform/files.h"
#include "report/foundboxes.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include <ranges>
#include <set>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The format's categories are numbers in strings, here counted from 1.
class Categories {
public:
    explicit Categories(QStringList names) : m_names(std::move(names)) {}

    QString idOf(const QString& name)
    {
        if (!m_names.contains(name)) {
            m_names << name;
        }
        return QString::number(m_names.indexOf(name) + 1);
    }

    QJsonObject toJson() const
    {
        QJsonObject json;
        for (const auto& [index, name] : std::views::enumerate(m_names)) {
            json[QString::number(index + 1)] = name;
        }
        return json;
    }

private:
    QStringList m_names;
};

double toFourPlaces(double value)
{
    return std::round(value * 1e4) / 1e4;
}

/// Qt would write 0 and 1 as whole numbers, which the format's validator refuses.
double asConfidence(double value)
{
    return std::clamp(toFourPlaces(value), 0.0001, 0.9999);
}

QJsonObject detectionJson(const FoundBox& found, const ChosenImage& image, const Findings& findings,
                          Categories& kinds, Categories& classes)
{
    const Box& box = found.box;
    QJsonObject json{
        {u"category"_s, kinds.idOf(found.category.isEmpty() ? u"object"_s : found.category)},
        {u"conf"_s, asConfidence(found.confidence)},
        {u"bbox"_s,
         QJsonArray{toFourPlaces(box.left), toFourPlaces(box.top),
                    toFourPlaces(box.right - box.left), toFourPlaces(box.bottom - box.top)}}};
    QList<ChosenImage::Prediction> predictions = found.predictions;
    std::ranges::stable_sort(predictions, std::greater(), &ChosenImage::Prediction::confidence);
    QJsonArray classifications;
    for (const auto& [name, confidence] : std::as_const(predictions)) {
        classifications.append(
            QJsonArray{classes.idOf(keywordFor(findings, name)),
                       asConfidence(image.labeled ? 1 : confidence.value_or(1))});
    }
    if (!classifications.isEmpty()) {
        json[u"classifications"_s] = classifications;
    }
    return json;
}

/// The format has one entry for a whole video, whose detections each name their frame.
class FileEntry {
public:
    void add(ItemId item, const QJsonArray& detections, const QString& failure)
    {
        m_failure = failure;
        const Fragment frame = Fragment::of(item.path());
        const bool isFrame = frame.kind == Fragment::Kind::Frame;
        if (isFrame && m_frames.empty()) {
            const auto clip = openContainer(item.file());
            m_frameRate = clip ? (*clip)->frameRate : 0;
        }
        const qint64 number = std::llround(frame.seconds() * m_frameRate);
        for (const QJsonValue detection : detections) {
            QJsonObject json = detection.toObject();
            if (isFrame) {
                json[u"frame_number"_s] = number;
            }
            m_detections << json;
        }
        if (isFrame) {
            m_frames.insert(number);
        }
    }

    QJsonObject toJson(const QString& path) const
    {
        if (m_detections.isEmpty() && !m_failure.isEmpty()) {
            return {{u"file"_s, path}, {u"failure"_s, m_failure}};
        }
        QJsonObject json{{u"file"_s, path}, {u"detections"_s, m_detections}};
        if (!m_frames.empty()) {
            QJsonArray frames;
            std::ranges::copy(m_frames, std::back_inserter(frames));
            json[u"frames_processed"_s] = frames;
            json[u"frame_rate"_s] = m_frameRate;
        }
        return json;
    }

private:
    QJsonArray m_detections;
    QString m_failure;
    std::set<qint64> m_frames;
    double m_frameRate = 0;
};

} // namespace

Result<> writeMegaDetector(const QString& file, const Findings& findings,
                           const QList<ChosenImage>& images, const Job& job)
{
    TRY_ASSIGN(const Detections detected, detectionsOf(findings));
    TRY_ASSIGN(QList<QList<FoundBox>> boxes, findBoxes(findings, detected, images, job));
    Categories kinds({u"animal"_s, u"person"_s, u"vehicle"_s});
    QStringList names = predictionNames(findings).sliced(1);
    std::ranges::transform(names, names.begin(), std::bind_front(keywordFor, std::cref(findings)));
    Categories classes(names);

    const QDir root(findings.root());
    QMap<QString, FileEntry> byPath;
    for (auto&& [image, own] : std::views::zip(images, boxes)) {
        if (image.positive && (own.isEmpty() || own.first().predictions.isEmpty())) {
            own.prepend({{{0, 0, 1, 1}, image.labeled ? 1 : image.score.value_or(1)},
                         FoundBox::Source::HeatMap,
                         image.predictions});
        }
        std::ranges::stable_sort(own, std::greater(), &FoundBox::confidence);
        QJsonArray detections;
        for (const FoundBox& found : std::as_const(own)) {
            detections << detectionJson(found, image, findings, kinds, classes);
        }
        byPath[root.relativeFilePath(image.item.file())].add(image.item, detections,
                                                             detected.failures.value(image.item));
    }
    QJsonArray entries;
    for (const auto& [path, entry] : byPath.asKeyValueRange()) {
        entries << entry.toJson(path);
    }
    const QString maker = u"Kindred "_s + QCoreApplication::applicationVersion();
    return writeFile(file, QJsonDocument({{u"info"_s, QJsonObject{{u"format_version"_s, u"1.6"_s},
                                                                  {u"detector"_s, maker},
                                                                  {u"classifier"_s, maker}}},
                                          {u"detection_categories"_s, kinds.toJson()},
                                          {u"classification_categories"_s, classes.toJson()},
                                          {u"images"_s, entries}})
                               .toJson());
}

} // namespace kindred
