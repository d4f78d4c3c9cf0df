#include "bench/fashionmnist.h"

#include <zlib.h>

#include <array>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSide = 28;
constexpr qsizetype kArea = qsizetype{kSide} * kSide;
constexpr std::array kClasses{"T-shirt"_L1, "Trouser"_L1,   "Pullover"_L1, "Dress"_L1,
                              "Coat"_L1,    "Sandal"_L1,    "Shirt"_L1,    "Sneaker"_L1,
                              "Bag"_L1,     "Ankle boot"_L1};

/// The `size` bytes after a gzipped file's header, or nothing.
QByteArray readBody(const QString& path, qsizetype header, qsizetype size)
{
    QByteArray bytes(header + size, 0);
    gzFile file = gzopen(QFile::encodeName(path).constData(), "rb");
    const bool whole = gzread(file, bytes.data(), bytes.size()) == bytes.size();
    gzclose(file);
    return whole ? bytes.sliced(header) : QByteArray();
}

} // namespace

FashionMnist::FashionMnist(const QDir& folder, const QString& part)
{
    const qsizetype count = part == "train"_L1 ? 60'000 : 10'000;
    m_pixels = readBody(folder.filePath(part + u"-images-idx3-ubyte.gz"_s), 16, count * kArea);
    if (!m_pixels.isEmpty()) {
        m_labels = readBody(folder.filePath(part + u"-labels-idx1-ubyte.gz"_s), 8, count);
    }
}

QImage FashionMnist::image(qsizetype index) const
{
    return {reinterpret_cast<const uchar*>(m_pixels.data()) + index * kArea, kSide, kSide, kSide,
            QImage::Format_Grayscale8};
}

QString FashionMnist::className(qsizetype index) const
{
    return kClasses.at(m_labels[index]);
}

} // namespace kindred
