// cutsample FOLDER TARGET: writes the first 200 test images of each Fashion-MNIST class as PNG
// files.

#include <QDir>
#include <QImage>

#include <zlib.h>

#include <array>
#include <iostream>

using namespace Qt::StringLiterals;

namespace {

constexpr int kSide = 28;
constexpr qsizetype kArea = qsizetype{kSide} * kSide;
constexpr qsizetype kImages = 10'000;
constexpr int kPerClass = 200;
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

bool cut(const QDir& source, const QDir& target)
{
    const QByteArray pixels =
        readBody(source.filePath(u"t10k-images-idx3-ubyte.gz"_s), 16, kImages * kArea);
    const QByteArray labels = readBody(source.filePath(u"t10k-labels-idx1-ubyte.gz"_s), 8, kImages);
    bool written = !pixels.isEmpty() && !labels.isEmpty();
    std::array<int, kClasses.size()> taken{};
    for (qsizetype i = 0; written && i < kImages; ++i) {
        if (taken.at(labels[i])++ < kPerClass) {
            const QString folder = kClasses.at(labels[i]);
            const QImage image(reinterpret_cast<const uchar*>(pixels.data()) + i * kArea, kSide,
                               kSide, kSide, QImage::Format_Grayscale8);
            written = target.mkpath(folder) &&
                      image.save(target.filePath(folder + u"/%1.png"_s.arg(i, 4, 10, u'0')));
        }
    }
    return written;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 3 || !cut(QFile::decodeName(argv[1]), QFile::decodeName(argv[2]))) {
        std::cerr << "The sample could not be cut from Fashion-MNIST's t10k files.\n";
        return 1;
    }
    return 0;
}
