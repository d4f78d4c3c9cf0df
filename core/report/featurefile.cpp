#include "report/featurefile.h"

#include "base/errors.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QFile>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

QString rowListFor(const QString& file)
{
    return (file.endsWith(".npy"_L1) ? file.chopped(4) : file) + u".csv"_s;
}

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

Result<> writeFeatures(const QString& file, const Features& features, const QStringList& paths,
                       const QString& root, const std::function<Result<>()>& check)
{
    // Version 1.0 of the format, with a header of 0x76 bytes so that the data start at 128.
    const QByteArray header =
        u"{'descr': '<f4', 'fortran_order': False, 'shape': (%1, %2), }"_s.arg(features.rows())
            .arg(features.cols())
            .toLatin1();
    const QByteArray start = "\x93NUMPY\x01\x00\x76\x00"_ba + header.leftJustified(0x75) + '\n';
    QByteArray list = csvLine({u"path"_s});
    for (const QString& path : paths) {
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
