#include "report/labelfile.h"

#include "base/errors.h"
#include "dataset/lists/coco.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QSet>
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

Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots)
{
    TRY(writeFile(file,
                  labelsCsv(marks, [&](ItemId item) { return csvPath(nameWithin(roots, item)); })));
    return std::ranges::count_if(marks, isAnswer, &Mark::label);
}

QByteArray classLabelsCsv(const SortLabels& labels, const std::function<QString(ItemId)>& cellOf)
{
    QByteArray text = csvLine({u"path"_s, u"label"_s, u"source"_s});
    for (const ItemId item : labels.items()) {
        const Label overall = labels.overallLabel(item);
        for (const ClassLabels& one : labels.classes) {
            const Mark mark = one.marks.value(item);
            const auto addRow = [&](const QString& name) {
                text += csvLine({cellOf(item), csvText(name), nameOf(mark.origin)});
            };
            if (overall == Label::Negative) {
                addRow(kNoClass);
                break;
            }
            if (mark.label == Label::Positive) {
                addRow(one.name);
            } else if (mark.label == Label::Negative &&
                       (labels.overlap || overall == Label::None)) {
                addRow(u"not "_s + one.name);
            }
        }
    }
    return text;
}

Result<qsizetype> writeClassLabels(const QString& file, const SortLabels& labels,
                                   const QStringList& roots)
{
    QSet<ItemId> written;
    TRY(writeFile(file, classLabelsCsv(labels, [&](ItemId item) {
                      written << item;
                      return csvPath(nameWithin(roots, item));
                  })));
    return written.size();
}

Result<qsizetype> writeBoxes(const QString& file, const QList<ClassLabels>& classes,
                             const QStringList& roots)
{
    QList<std::pair<QString, Marks>> categories;
    for (const ClassLabels& one : classes) {
        categories.emplaceBack(one.name, one.marks);
    }
    qsizetype images = 0;
    TRY_ASSIGN(const QByteArray json, cocoOf(categories, [&](ItemId item) {
                   ++images;
                   return nameWithin(roots, item);
               }));
    TRY(writeFile(file, json));
    return images;
}

} // namespace kindred
