#include "dataset/lists/coco.h"

#include "base/errors.h"
#include "base/words.h"
#include "dataset/decoding/decoder.h"
#include "dataset/lists/detections.h"
#include "dataset/lists/jsonfile.h"
#include "dataset/lists/pathresolver.h"
#include "platform/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTextStream>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kUnwantedCategory = "not wanted"_L1;

/// An id may be a number or a string.
QString idIn(const QJsonValue& value)
{
    return value.toVariant().toString();
}

Result<QJsonObject> parseCoco(const QString& file)
{
    TRY_ASSIGN(QJsonObject json, readJsonFile(file));
    if (isMegaDetectorOutput(json)) {
        return fail(
            "%1 holds MegaDetector's detections, which are no labels. Pass it as --detections.",
            file);
    }
    for (const auto key : {"images"_L1, "annotations"_L1, "categories"_L1}) {
        if (!json.value(key).isArray()) {
            return fail("%1 is not a COCO file: it has no list of %2.", file, QString(key));
        }
    }
    return json;
}

/// Refuses what would put boxes on the wrong image, or in the wrong place.
Result<> checkAnnotations(const QJsonObject& json, const QString& file)
{
    QSet<QString> ids;
    for (const QJsonValue image : json["images"_L1].toArray()) {
        const QString id = idIn(image["id"_L1]);
        if (ids.contains(id)) {
            return fail("%1 has two images with the id \"%2\".", file, id);
        }
        ids << id;
    }
    double largest = 0;
    for (const QJsonValue annotation : json["annotations"_L1].toArray()) {
        if (const QString id = idIn(annotation["image_id"_L1]); !ids.contains(id)) {
            return fail("%1 has a box for the image_id \"%2\", which is not among its images.",
                        file, id);
        }
        for (const QJsonValue value : annotation["bbox"_L1].toArray()) {
            largest = std::max(largest, value.toVariant().toDouble());
        }
    }
    return largest > 0 && largest <= 1 ? fail("The boxes in %1 seem to be shares of their images. "
                                              "COCO gives them in pixels.",
                                              file)
                                       : Result<>();
}

/// Whether each category that counts is the wanted one, by its id. `warnings` is told if that is
/// not the one that was `asked` for.
Result<QHash<QString, bool>> categoriesIn(const QJsonObject& json, const QString& asked,
                                          const QString& file, QStringList& warnings)
{
    QSet<QString> used;
    for (const QJsonValue annotation : json["annotations"_L1].toArray()) {
        used << idIn(annotation["category_id"_L1]);
    }
    QHash<QString, bool> sides;
    QMap<QString, QString> idOf;
    for (const QJsonValue category : json["categories"_L1].toArray()) {
        const QString name = category["name"_L1].toString().simplified().toCaseFolded();
        if (const QString id = idIn(category["id"_L1]); name == kUnwantedCategory) {
            sides[id] = false;
        } else if (used.contains(id)) {
            idOf[name] = id;
        }
    }
    QString name = asked.simplified().toCaseFolded();
    if (!idOf.contains(name)) {
        name = idOf.size() == 1 ? idOf.firstKey() : QString(kWantedCategory);
        if (!asked.isEmpty() && name != kWantedCategory) {
            warnings << u"The picks from %1 are those of its only category, \"%2\"."_s.arg(file,
                                                                                           name);
        }
    }
    if (idOf.contains(name)) {
        sides[idOf[name]] = true;
    } else if (!idOf.isEmpty()) {
        return fail("%1 has boxes of several categories, such as %2. Give the concept the name of "
                    "the one that you want, with --concept or in the window.",
                    file, idOf.keys().mid(0, 20).join(u", "_s));
    }
    return sides;
}

/// Empty unless `bbox` is x, y, width and height, and touches an image of that size.
std::optional<Box> boxIn(const QJsonArray& bbox, QSizeF size, bool wanted)
{
    // Some tools put their numbers in quotes.
    const auto shareAt = [&](int index, double side) {
        bool isNumber = false;
        const double pixels = bbox.at(index).toVariant().toDouble(&isNumber);
        return isNumber ? pixels / side : NAN;
    };
    const QRectF box(shareAt(0, size.width()), shareAt(1, size.height()), shareAt(2, size.width()),
                     shareAt(3, size.height()));
    if (bbox.size() != 4 || !std::isfinite(box.right() + box.bottom()) || box.width() < 0 ||
        box.height() < 0 || box.left() > 1 || box.top() > 1 || box.right() < 0 ||
        box.bottom() < 0) {
        return std::nullopt;
    }
    const auto edge = [](double share) { return static_cast<float>(std::clamp(share, 0.0, 1.0)); };
    return Box{edge(box.left()), edge(box.top()), edge(box.right()), edge(box.bottom()), wanted};
}

/// The size that an image's boxes are measured in: the one that the file states, which may be that
/// of a smaller copy.
Result<QSizeF> sizeOfEntry(const QJsonValue& image, const QString& path, const QString& file)
{
    const QSizeF actual = readSize(path);
    const QSizeF stated(image["width"_L1].toDouble(), image["height"_L1].toDouble());
    if (stated.isEmpty()) {
        return actual.isEmpty()
                   ? fail("%1 gives no size for %2, which cannot be read either.", file, path)
                   : Result<QSizeF>(actual);
    }
    if (actual.width() != actual.height() && stated == actual.transposed()) {
        return fail("The width and height of %1 are swapped in %2, as if its boxes had been drawn "
                    "on a picture that was not upright.",
                    path, file);
    }
    return stated;
}

/// An image with no wanted box keeps the label that Kindred wrote beside it.
Label labelOfEntry(const QJsonValue& image, const QList<Box>& boxes)
{
    const int written = image["label"_L1].toInt(-1);
    if (written == 1 || std::ranges::any_of(boxes, &Box::wanted)) {
        return Label::Positive;
    }
    return written == 0 ? Label::Negative : Label::Vetoed;
}

QJsonObject annotationOf(const Box& box, QSize size)
{
    const auto pixels = [](double share, int side) { return std::round(100 * share * side) / 100; };
    const double width = pixels(box.right - box.left, size.width());
    const double height = pixels(box.bottom - box.top, size.height());
    return {{u"bbox"_s, QJsonArray{pixels(box.left, size.width()), pixels(box.top, size.height()),
                                   width, height}},
            {u"area"_s, width * height},
            {u"iscrowd"_s, 0}};
}

} // namespace

bool isCocoFile(const QString& file)
{
    return file.endsWith(".json"_L1, Qt::CaseInsensitive);
}

Result<ImageList> readCoco(const QString& file, const QStringList& roots, const QString& category)
{
    TRY_ASSIGN(const QJsonObject json, parseCoco(file));
    TRY(checkAnnotations(json, file));
    QStringList warnings;
    TRY_ASSIGN(const auto sides, categoriesIn(json, category, file, warnings));
    QHash<QString, QList<QJsonObject>> annotations;
    for (const QJsonValue annotation : json["annotations"_L1].toArray()) {
        if (sides.contains(idIn(annotation["category_id"_L1]))) {
            annotations[idIn(annotation["image_id"_L1])] << annotation.toObject();
        }
    }
    const PathResolver resolver(file, roots);
    ImageList list;
    QStringList unmatched;
    for (const QJsonValue image : json["images"_L1].toArray()) {
        const QList<QJsonObject> own = annotations.value(idIn(image["id"_L1]));
        const QString name = image["file_name"_L1].toString();
        const QStringList paths = own.isEmpty() ? QStringList() : resolver.filesFor(name);
        if (paths.size() > 1) {
            return fail("\"%1\" in %2 could mean %3 or %4. Give the full path.", name, file,
                        paths[0], paths[1]);
        }
        if (paths.isEmpty()) {
            unmatched << QStringList(own.isEmpty() ? 0 : 1, name.left(200));
            continue;
        }
        TRY_ASSIGN(const QSizeF size, sizeOfEntry(image, paths.first(), file));
        const ItemId item = ItemId::of(paths.first());
        for (const QJsonObject& annotation : own) {
            const auto box = boxIn(annotation["bbox"_L1].toArray(), size,
                                   sides[idIn(annotation["category_id"_L1])]);
            if (!box) {
                const QByteArray bbox =
                    QJsonDocument(annotation["bbox"_L1].toArray()).toJson(QJsonDocument::Compact);
                return fail("The bbox %1 of \"%2\" in %3 is not the x, y, width and height of a "
                            "part of that image.",
                            QString::fromUtf8(bbox.left(100)), name, file);
            }
            list.boxes[item] << *box;
        }
        list.labels.insert(item, labelOfEntry(image, list.boxes[item]));
    }
    if (!unmatched.isEmpty()) {
        warnings
            << u"%1 in %2 matched no file, such as \"%3\". A file_name starts at the pool, or at the folder of that file."_s
                   .arg(countText(unmatched.size(), u"image"_s), file, unmatched.first());
    }
    list.warning = warnings.join(u' ');
    if (list.labels.isEmpty()) {
        return fail("%1 gives no usable image. %2", file,
                    unmatched.isEmpty() ? u"It has no boxes."_s : list.warning);
    }
    return list;
}

Result<QByteArray> cocoOf(const QList<std::pair<QString, Marks>>& categories,
                          const std::function<QString(ItemId)>& nameOf)
{
    QJsonArray names;
    QMap<ItemId, QList<std::pair<qsizetype, Mark>>> boxed;
    for (const auto& [name, marks] : categories) {
        names << QJsonObject{{u"id"_s, names.size() + 1}, {u"name"_s, name}};
        for (const auto& [item, mark] : marks.asKeyValueRange()) {
            if (!mark.boxes.isEmpty()) {
                boxed[item].emplaceBack(names.size(), mark);
            }
        }
    }
    names << QJsonObject{{u"id"_s, names.size() + 1}, {u"name"_s, kUnwantedCategory}};

    QJsonArray images;
    QJsonArray annotations;
    for (const auto& [item, marks] : boxed.asKeyValueRange()) {
        const QSize size = readSize(item.path());
        if (size.isEmpty()) {
            return fail("The boxes of %1 cannot be given in pixels, since it cannot be read.",
                        item.path());
        }
        // Among several categories, an image has no one label.
        const Label label = categories.size() == 1 ? marks.first().second.label : Label::None;
        images << QJsonObject{{u"id"_s, images.size() + 1},
                              {u"file_name"_s, nameOf(item)},
                              {u"width"_s, size.width()},
                              {u"height"_s, size.height()},
                              {u"label"_s, isAnswer(label)
                                               ? QJsonValue(int{std::to_underlying(label)})
                                               : QJsonValue()}};
        for (const auto& [category, mark] : marks) {
            for (const Box& box : mark.boxes) {
                QJsonObject annotation = annotationOf(box, size);
                annotation[u"id"_s] = annotations.size() + 1;
                annotation[u"image_id"_s] = images.size();
                annotation[u"category_id"_s] = box.wanted ? category : names.size();
                annotations << annotation;
            }
        }
    }
    return QJsonDocument(
               {{u"images"_s, images}, {u"annotations"_s, annotations}, {u"categories"_s, names}})
        .toJson();
}

} // namespace kindred
