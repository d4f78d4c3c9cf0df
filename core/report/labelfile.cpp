#include "report/labelfile.h"

#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

QByteArray labelsCsv(const Marks& marks, const QStringList& roots)
{
    QStringList paths = marks.keys();
    paths.removeIf([&](const QString& path) { return !isAnswer(marks[path].label); });
    paths.sort();
    QByteArray text = csvLine({u"path"_s, u"label"_s, u"source"_s});
    for (const QString& path : std::as_const(paths)) {
        const bool relative = roots.size() == 1 && isInside(path, roots.first());
        text += csvLine({relative ? csvPath(pathWithin(path, roots.first())) : path,
                         QString::number(std::to_underlying(marks[path].label)),
                         nameOf(marks[path].origin)});
    }
    return text;
}

Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots)
{
    return writeFile(file, labelsCsv(marks, roots)).transform([&]() -> qsizetype {
        return std::ranges::count_if(marks, isAnswer, &Mark::label);
    });
}

} // namespace kindred
