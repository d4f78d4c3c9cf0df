#include "features/npy.h"

#include "base/errors.h"
#include "base/words.h"

#include <QFile>
#include <QFloat16>
#include <QRegularExpression>
#include <QtEndian>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr QByteArrayView kNpyMagic("\x93NUMPY");

struct ArrayLayout {
    qint64 start = 0;
    qint64 rows = 0;
    qint64 cols = 0;
    qint64 valueSize = 0;
    bool byColumn = false;
};

/// The error gives the cause without the file's name.
Result<ArrayLayout> layoutOf(QByteArrayView file)
{
    // The magic, two bytes of version, and the header's length: two bytes in version 1, else four.
    if (file.size() < 12 || !file.startsWith(kNpyMagic)) {
        return failure("it is not a NumPy .npy file. Write it with numpy.save");
    }
    const qint64 first = file[6] == 1 ? 10 : 12;
    const qint64 length = first == 10 ? qFromLittleEndian<quint16>(file.data() + 8)
                                      : qFromLittleEndian<quint32>(file.data() + 8);
    const QString header = QString::fromLatin1(file.mid(first, std::min<qint64>(length, 1 << 16)));
    const auto field = [&](const QString& pattern) {
        return QRegularExpression(pattern).match(header).captured(1);
    };

    const QString type = field(uR"('descr':\s*'([^']*)')"_s);
    if (!QStringList{u"<f2"_s, u"<f4"_s, u"<f8"_s}.contains(type)) {
        return fail("its values have the type \"%1\". Save them as little-endian float16, float32 "
                    "or float64, as astype(\"<f4\") does",
                    type);
    }
    const QString shape = field(uR"('shape':\s*(\([^)]*\)))"_s);
    const auto sides =
        QRegularExpression(uR"(^\(([1-9]\d{0,8}), ?([1-9]\d{0,8}),? ?\)$)"_s).match(shape);
    if (!sides.hasMatch() || sides.captured(2) == u'1') {
        return fail("it has the shape %1, and needs two dimensions: a row of two or more features "
                    "for each image",
                    shape);
    }
    const ArrayLayout layout{first + length, sides.captured(1).toLongLong(),
                             sides.captured(2).toLongLong(), type.last(1).toInt(),
                             field(uR"('fortran_order':\s*(\w+))"_s) == "True"_L1};
    if (const qint64 bytes = 4 * layout.rows * layout.cols; bytes > kMaxArrayBytes) {
        return fail("as float32, %1", overLimitText(bytes, kMaxArrayBytes));
    }
    if (layout.start + layout.rows * layout.cols * layout.valueSize > file.size()) {
        return fail("it is cut short, and lacks some values of the shape %1", shape);
    }
    return layout;
}

template <typename Value>
Matrix valuesOf(QByteArrayView file, const ArrayLayout& layout)
{
    Matrix matrix = Matrix::zeros(layout.rows, layout.cols);
    for (qint64 i = 0; i < std::ssize(matrix.values); ++i) {
        const qint64 place = layout.byColumn ? i % layout.rows * layout.cols + i / layout.rows : i;
        matrix.values[place] = static_cast<float>(
            qFromUnaligned<Value>(file.data() + layout.start + i * layout.valueSize));
    }
    return matrix;
}

} // namespace

Result<Matrix> readNpy(const QString& path)
{
    QFile file(path);
    const uchar* start = file.open(QIODevice::ReadOnly) ? file.map(0, file.size()) : nullptr;
    if (start == nullptr && (!file.isOpen() || file.size() > 0)) {
        return fail("Cannot read %1: %2.", path, file.errorString());
    }
    const QByteArrayView bytes(start, file.size());
    const auto layout = layoutOf(bytes);
    if (!layout) {
        return fail("%1 cannot be used: %2.", path, messageOf(layout.error()));
    }
    switch (layout->valueSize) {
    case 2:
        return valuesOf<qfloat16>(bytes, *layout);
    case 4:
        return valuesOf<float>(bytes, *layout);
    default:
        return valuesOf<double>(bytes, *layout);
    }
}

QByteArray npyHeader(qint64 rows, qint64 cols)
{
    // Version 1.0 of the format, with a header of 0x76 bytes so that the data start at 128.
    const QByteArray header =
        u"{'descr': '<f4', 'fortran_order': False, 'shape': (%1, %2), }"_s.arg(rows)
            .arg(cols)
            .toLatin1();
    return kNpyMagic.toByteArray() + "\x01\x00\x76\x00"_ba + header.leftJustified(0x75) + '\n';
}

QString rowListFor(const QString& file)
{
    return (file.endsWith(".npy"_L1) ? file.chopped(4) : file) + u".csv"_s;
}

} // namespace kindred
