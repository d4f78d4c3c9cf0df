#include "export/features.h"

#include "base/files.h"
#include "base/locations.h"
#include "lists/csv.h"

using namespace Qt::StringLiterals;

namespace kindred {

QString rowListFor(const QString& file)
{
    return (file.endsWith(".npy"_L1) ? file.chopped(4) : file) + u".csv"_s;
}

Result<> writeFeatures(const QString& file, const Matrix& features, const QStringList& paths,
                       const QString& root)
{
    // Version 1.0 of the format, with a header of 0x76 bytes so that the data start at 128.
    const QByteArray header =
        u"{'descr': '<f4', 'fortran_order': False, 'shape': (%1, %2), }"_s.arg(features.rows)
            .arg(features.cols)
            .toLatin1();
    const QByteArray array = "\x93NUMPY\x01\x00\x76\x00"_ba + header.leftJustified(0x75) + '\n' +
                             QByteArrayView(std::as_bytes(std::span(features.values)));
    QByteArray list = csvLine({u"path"_s});
    for (const QString& path : paths) {
        list += csvLine({csvPath(pathWithin(path, root))});
    }
    return writeFile(file, array).and_then([&] { return writeFile(rowListFor(file), list); });
}

} // namespace kindred
