#include "report/imageexport.h"

#include "base/errors.h"
#include "dataset/decoding/decoder.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "report/foundboxes.h"

#include <QDir>
#include <QFileInfo>
#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMap>
#include <QRegularExpression>
#include <QSet>
#include <QUrl>
#include <Qt>

#include <filesystem>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Leaves room for a number and an ending within a file name's 255 bytes.
constexpr qsizetype kMaxStemBytes = 230;

/// Names that some file system takes for the same have the same key.
QString keyOf(const QString& stem)
{
    return stem.normalized(QString::NormalizationForm_C).toCaseFolded();
}

Result<> place(const QString& source, const QString& target, Placing placing)
{
    if (Fragment::of(source).exists()) {
        // There is no file to link to.
        const auto bytes = fragmentAsFile(source);
        TRY(ensureFolder(folderOf(target).toString()));
        return bytes ? writeFile(target, *bytes)
                     : fail("Cannot copy %1: %2.", source, messageOf(bytes.error()));
    }
    namespace fs = std::filesystem;
    const fs::path from = source.toStdString();
    const fs::path to = target.toStdString();
    try {
        const auto changed = fs::last_write_time(from);
        fs::create_directories(to.parent_path());
        if (placing == Placing::Link) {
            fs::create_symlink(from, to);
        } else {
            fs::copy_file(from, to);
            fs::last_write_time(to, changed);
        }
        return {};
    } catch (const fs::filesystem_error& error) {
        return fail(placing == Placing::Link ? "Cannot link %1 as %2: %3."
                                             : "Cannot copy %1 to %2: %3.",
                    source, target, QString::fromStdString(error.code().message()));
    }
}

/// Pairs of an image and its place, which is relative to `folder`.
using Places = QList<std::pair<const ChosenImage*, QString>>;

Result<> placeAll(const QString& folder, const Places& places, Placing placing, const Job& job)
{
    for (const auto& [done, entry] : std::views::enumerate(places)) {
        if (job.stop.stop_requested()) {
            return stopped();
        }
        job.report({placing == Placing::Link ? u"Linking"_s : u"Copying"_s, done, places.size(),
                    Progress::Unit::Images});
        TRY(place(entry.first->item.path(), joinPath(folder, entry.second), placing));
    }
    return {};
}

QStringList flatNames(const QList<ChosenImage>& images)
{
    QStringList paths;
    std::ranges::transform(images, std::back_inserter(paths),
                           [](const ChosenImage& image) { return image.item.path(); });
    return distinctNames(paths);
}

/// A fragment keeps its file's whole name, as a folder, since a.avi and a.mp4 may lie side by side.
QString keptPathOf(ItemId item)
{
    const Fragment fragment = Fragment::of(item.path());
    return fragment.exists() ? joinPath(item.file(), fileNameOf(fragment.pathAsFile()).toString())
                             : item.path();
}

/// A name that leads nowhere else, and that no other class has.
QString folderNameOf(const QString& prediction)
{
    static const QRegularExpression unsafe(uR"(^\.|[/\\%:*?"<>|])"_s);
    QString name;
    qsizetype done = 0;
    for (const auto& match : unsafe.globalMatch(prediction)) {
        name += prediction.sliced(done, match.capturedStart() - done) +
                QString::fromLatin1(QUrl::toPercentEncoding(match.captured(), {}, "."));
        done = match.capturedEnd();
    }
    return name + prediction.sliced(done);
}

QJsonValue classificationsOf(const ChosenImage& image, const QStringList& classes, bool several)
{
    QJsonArray all;
    for (const auto& [name, confidence] : image.predictions) {
        QJsonObject attributes{{u"decided_by"_s, image.decider()}};
        QJsonObject entry{{u"label"_s, classes.indexOf(name)}};
        if (image.score && confidence) {
            attributes[u"score"_s] = *image.score;
            entry[u"confidence"_s] = *confidence;
        }
        entry[u"attributes"_s] = attributes;
        all << entry;
    }
    if (all.isEmpty()) {
        return {};
    }
    return several ? all : all.at(0);
}

QJsonArray detectionsOf(const QList<FoundBox>& boxes, const QStringList& classes)
{
    static const QStringList sources{u"person"_s, u"detector"_s, u"heat_map"_s};
    QJsonArray all;
    for (const FoundBox& found : boxes) {
        const Box& box = found.box;
        for (const ChosenImage::Prediction& prediction : found.predictions) {
            all << QJsonObject{
                {u"label"_s, classes.indexOf(prediction.name)},
                {u"bounding_box"_s,
                 QJsonArray{box.left, box.top, box.right - box.left, box.bottom - box.top}},
                {u"confidence"_s, found.confidence},
                {u"attributes"_s,
                 QJsonObject{{u"drawn_by"_s, sources[std::to_underlying(found.source)]}}}};
        }
    }
    return all;
}

Result<> writeFiftyOneLabels(const QString& file, const QStringList& classes,
                             const QMap<QString, QJsonValue>& sorted)
{
    // A QJsonObject fills in linear time only from sorted keys.
    QJsonObject labels;
    for (const auto& [name, entry] : sorted.asKeyValueRange()) {
        labels.insert(name, entry);
    }
    return writeFile(file, QJsonDocument({{u"classes"_s, QJsonArray::fromStringList(classes)},
                                          {u"labels"_s, labels}})
                               .toJson());
}

} // namespace

QStringList distinctNames(const QStringList& paths)
{
    QSet<QString> taken;
    for (const QString& path : paths) {
        taken << keyOf(QFileInfo(Fragment::of(path).pathAsFile()).completeBaseName());
    }
    QHash<QString, int> lastNumber;
    QStringList names;
    for (const QString& path : paths) {
        const QFileInfo info(Fragment::of(path).pathAsFile());
        QString stem = info.completeBaseName();
        int& number = lastNumber[keyOf(stem)];
        if (++number == 1) {
            names << info.fileName();
            continue;
        }
        const QString ending = info.fileName().sliced(stem.size());
        while (stem.toUtf8().size() > kMaxStemBytes) {
            stem.chop(stem.back().isLowSurrogate() ? 2 : 1);
        }
        const auto numbered = [&] { return stem + u'-' + QString::number(number); };
        while (taken.contains(keyOf(numbered()))) {
            ++number;
        }
        taken << keyOf(numbered());
        names << numbered() + ending;
    }
    return names;
}

Result<> writePathList(const QString& file, const QList<ChosenImage>& images)
{
    QByteArray text;
    for (const ChosenImage& image : images) {
        if (image.item.path().contains(u'\n') || image.item.path().contains(u'\r')) {
            return fail("A list with one path on each line cannot hold \"%1\", whose name has a "
                        "line break. Export the scores as CSV, or rename it.",
                        image.item.path());
        }
        text += image.item.path().toUtf8() + '\n';
    }
    return writeFile(file, text);
}

Result<> placeImages(const QString& folder, const QList<ChosenImage>& images, Placing placing,
                     const QString& keptRoot, const Job& job)
{
    Places places;
    QByteArray table =
        csvLine({u"path"_s, u"original"_s, u"score"_s, u"prediction"_s, u"decided_by"_s});
    for (const QStringList names = flatNames(images);
         const auto& [image, flatName] : std::views::zip(images, names)) {
        const bool decided = !image.predictions.isEmpty();
        QString name = flatName;
        if (!keptRoot.isEmpty()) {
            name = isInside(image.item, keptRoot) ? pathWithin(keptPathOf(image.item), keptRoot)
                                                  : joinPath(u"outside the pool"_s, flatName);
        }
        for (const auto& prediction :
             decided ? image.predictions : QList<ChosenImage::Prediction>{{u"unscored"_s}}) {
            places.emplaceBack(&image, joinPath(folderNameOf(prediction.name), name));
            table += csvLine({csvPath(places.last().second), image.item.path(),
                              image.score ? QString::number(*image.score, 'g', 15) : QString(),
                              decided ? QString::number(image.positive ? 1 : 0) : QString(),
                              decided ? image.decider() : QString()});
        }
    }
    TRY(placeAll(folder, places, placing, job));
    return writeFile(joinPath(folder, u"files.csv"_s), table);
}

Result<> writeFiftyOne(const QString& folder, const Findings& findings,
                       const QList<ChosenImage>& images, const Job& job)
{
    TRY_ASSIGN(const Detections detected, detectionsOf(findings));
    TRY_ASSIGN(const QList<QList<FoundBox>> boxes, findBoxes(findings, detected, images, job));
    const QStringList classes = predictionNames(findings);
    const QStringList names = flatNames(images);
    Places places;
    QMap<QString, QJsonValue> labels;
    QMap<QString, QJsonValue> detections;
    for (const auto& [image, name, own] : std::views::zip(images, names, boxes)) {
        places.emplaceBack(&image, joinPath(u"data"_s, name));
        const QString key = QFileInfo(name).completeBaseName();
        labels[key] = classificationsOf(image, classes, findings.run.sort.overlap);
        detections[key] = detectionsOf(own, classes);
    }
    QDir(folder).mkdir(u"data"_s);
    TRY(placeAll(folder, places, Placing::Link, job));
    TRY(writeFiftyOneLabels(joinPath(folder, u"labels.json"_s), classes, labels));
    return writeFiftyOneLabels(joinPath(folder, u"detections.json"_s), classes, detections);
}

} // namespace kindred
