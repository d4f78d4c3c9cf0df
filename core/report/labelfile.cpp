#include "report/labelfile.h"

#include "base/errors.h"
#include "dataset/lists/coco.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString nameWithin(const QStringList& roots, ItemId item)
{
    return roots.size() == 1 && isInside(item, roots.first()) ? pathWithin(item, roots.first())
                                                              : item.path();
}

} // namespace

QByteArray labelsCsv(const Marks& marks, const std::function<QString(ItemId)>& cellOf)
{
    Items items = marks.keys();
    items.removeIf([&](const ItemId item) { return !isAnswer(marks[item].label); });
    std::ranges::sort(items);
    QByteArray text = csvLine({u"path"_s, u"label"_s, u"source"_s});
    for (const ItemId item : std::as_const(items)) {
        text += csvLine({cellOf(item), QString::number(std::to_underlying(marks[item].label)),
                         nameOf(marks[item].origin)});
    }
    return text;
}

Result<qsizetype> writeBoxes(const QString& file, const Marks& marks, const QStringList& roots)
{
    TRY_ASSIGN(const QByteArray json,
               cocoOf(marks, [&](ItemId item) { return nameWithin(roots, item); }));
    TRY(writeFile(file, json));
    return std::ranges::count_if(marks, [](const Mark& mark) { return !mark.boxes.isEmpty(); });
}

Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots)
{
    TRY(writeFile(file,
                  labelsCsv(marks, [&](ItemId item) { return csvPath(nameWithin(roots, item)); })));
    return std::ranges::count_if(marks, isAnswer, &Mark::label);
}

} // namespace kindred
