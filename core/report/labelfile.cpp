#include "report/labelfile.h"

#include "base/errors.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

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
    const auto cellOf = [&](ItemId item) {
        return roots.size() == 1 && isInside(item, roots.first())
                   ? csvPath(pathWithin(item, roots.first()))
                   : item.path();
    };
    TRY(writeFile(file, labelsCsv(marks, cellOf)));
    return std::ranges::count_if(marks, isAnswer, &Mark::label);
}

} // namespace kindred
