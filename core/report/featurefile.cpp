#include "report/featurefile.h"

#include "base/errors.h"
#include "dataset/lists/csv.h"
#include "features/npy.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QFile>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> checkFeaturesFile(const QString& file)
{
    const QByteArray header = csvLine({u"path"_s});
    QFile list(rowListFor(file));
    if (list.size() > 0 && (!QFile::exists(file) || !list.open(QIODevice::ReadOnly) ||
                            list.read(header.size()) != header)) {
        return misuse("The list of rows for %1 would overwrite %2. Choose another name.", file,
                      list.fileName());
    }
    return checkWritable(file);
}

Result<> writeFeatures(const QString& file, const Features& features, const Items& items,
                       const QString& root, const std::function<Result<>()>& check)
{
    const QByteArray start = npyHeader(features.rows(), features.cols());
    QByteArray list = csvLine({u"path"_s});
    for (const QString& path : pathsOf(items)) {
        list += csvLine({isInside(path, root) ? csvPath(pathWithin(path, root)) : path});
    }
    constexpr std::int64_t kRowsAtOnce = 4096;
    Matrix rows;
    const auto piece = [&](qsizetype index) -> QByteArrayView {
        if (index == 0) {
            return start;
        }
        rows = features.from((index - 1) * kRowsAtOnce, kRowsAtOnce).matrix();
        return std::as_bytes(std::span(rows.values));
    };
    TRY(writePieces(file, features.rows() / kRowsAtOnce + 2, piece, check));
    return writeFile(rowListFor(file), list);
}

} // namespace kindred
