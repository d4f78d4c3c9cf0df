#include "report/imageexport.h"

#include "base/errors.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QDir>
#include <QFileInfo>
#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMap>
#include <QSet>
#include <Qt>

#include <filesystem>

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

/// `subfolders` are for the negative, the positive and the undecided. Returns each image's place,
/// relative to `folder`.
Result<QStringList> placeAll(const QString& folder, const QList<ChosenImage>& images,
                             const QStringList& subfolders, Placing placing, const Job& job)
{
    QStringList places;
    std::ranges::transform(images, std::back_inserter(places),
                           [](const ChosenImage& image) { return image.item.path(); });
    places = distinctNames(places);
    for (qsizetype i = 0; i < images.size(); ++i) {
        if (job.stop.stop_requested()) {
            return stopped();
        }
        job.report({placing == Placing::Link ? u"Linking"_s : u"Copying"_s, i, images.size(),
                    Progress::Unit::Images});
        places[i] = joinPath(
            subfolders[images[i].decided() ? static_cast<int>(images[i].positive) : 2], places[i]);
        TRY(place(images[i].item.path(), joinPath(folder, places[i]), placing));
    }
    return places;
}

QString deciderOf(const ChosenImage& image)
{
    return image.labeled ? u"person"_s : u"model"_s;
}

} // namespace

QStringList distinctNames(const QStringList& paths)
{
    QSet<QString> taken;
    for (const QString& path : paths) {
        taken << keyOf(QFileInfo(path).completeBaseName());
    }
    QHash<QString, int> lastNumber;
    QStringList names;
    for (const QString& path : paths) {
        const QFileInfo info(path);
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

Result<> placeImages(const QString& folder, const QList<ChosenImage>& images,
                     const QStringList& classes, Placing placing, const Job& job)
{
    TRY_ASSIGN(const QStringList& places,
               placeAll(folder, images, classes + QStringList{u"unscored"_s}, placing, job));
    QByteArray table =
        csvLine({u"path"_s, u"original"_s, u"score"_s, u"prediction"_s, u"decided_by"_s});
    for (qsizetype i = 0; i < images.size(); ++i) {
        const ChosenImage& image = images[i];
        table += csvLine({places[i], image.item.path(),
                          image.score ? QString::number(*image.score, 'g', 15) : QString(),
                          image.decided() ? QString::number(image.positive ? 1 : 0) : QString(),
                          image.decided() ? deciderOf(image) : QString()});
    }
    return writeFile(joinPath(folder, u"files.csv"_s), table);
}

Result<> writeFiftyOne(const QString& folder, const QList<ChosenImage>& images,
                       const QStringList& classes, const Job& job)
{
    const QString data = u"data"_s;
    QDir(folder).mkdir(data);
    TRY_ASSIGN(const QStringList& places,
               placeAll(folder, images, {data, data, data}, Placing::Link, job));
    // A QJsonObject fills in linear time only from sorted keys.
    QMap<QString, QJsonValue> sorted;
    for (qsizetype i = 0; i < images.size(); ++i) {
        const ChosenImage& image = images[i];
        QJsonObject attributes{{u"decided_by"_s, deciderOf(image)}};
        QJsonObject entry{{u"label"_s, image.positive ? 1 : 0}};
        if (image.score) {
            attributes[u"score"_s] = *image.score;
            entry[u"confidence"_s] = image.positive ? *image.score : 1 - *image.score;
        }
        entry[u"attributes"_s] = attributes;
        sorted[QFileInfo(places[i]).completeBaseName()] = image.decided() ? entry : QJsonValue();
    }
    QJsonObject labels;
    for (const auto& [name, entry] : sorted.asKeyValueRange()) {
        labels.insert(name, entry);
    }
    const QJsonObject json{{u"classes"_s, QJsonArray::fromStringList(classes)},
                           {u"labels"_s, labels}};
    return writeFile(joinPath(folder, u"labels.json"_s), QJsonDocument(json).toJson());
}

} // namespace kindred
