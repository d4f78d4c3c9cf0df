// cutsample FOLDER FIND DRIFT: cuts both samples from Fashion-MNIST's test images, as PNG files.

#include "bench/corruptions.h"

#include <QDir>
#include <QSaveFile>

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

QImage imageAt(const QByteArray& pixels, qsizetype index)
{
    return {reinterpret_cast<const uchar*>(pixels.data()) + index * kArea, kSide, kSide, kSide,
            QImage::Format_Grayscale8};
}

/// Returns the path within `target`, or nothing.
QString save(const QImage& image, const QDir& target, const QString& folder, qsizetype index)
{
    const QString path = folder + u"/%1.png"_s.arg(index, 4, 10, u'0');
    return target.mkpath(folder) && image.save(target.filePath(path)) ? path : QString();
}

bool cutForFind(const QByteArray& pixels, const QByteArray& labels, const QDir& target)
{
    std::array<int, kClasses.size()> taken{};
    for (qsizetype i = 0; i < kImages; ++i) {
        if (taken.at(labels[i])++ < kPerClass &&
            save(imageAt(pixels, i), target, kClasses.at(labels[i]), i).isEmpty()) {
            return false;
        }
    }
    return true;
}

/// A reference, and a batch from three cameras: one sound, one that blurs every second image and
/// one that adds noise to every third.
bool cutForDrift(const QByteArray& pixels, const QDir& target)
{
    using kindred::Corruption;
    constexpr qsizetype kReference = 400;
    constexpr qsizetype kPerCamera = 150;
    constexpr qsizetype kFirst = kImages - 3 * kPerCamera;
    std::mt19937_64 random(0);
    QByteArray truth = "path,label\n";
    for (qsizetype i = kFirst - kReference; i < kImages; ++i) {
        const qsizetype camera = i < kFirst ? 0 : (i - kFirst) / kPerCamera + 1;
        const bool spoilt = camera > 1 && i % camera == 0;
        QImage image = imageAt(pixels, i);
        if (spoilt) {
            image = corrupted(image, camera == 2 ? Corruption::Blur : Corruption::Noise, 1, random)
                        .convertToFormat(QImage::Format_Grayscale8);
        }
        const QString path =
            save(image, target, camera == 0 ? u"reference"_s : u"batch/camera-%1"_s.arg(camera), i);
        if (path.isEmpty()) {
            return false;
        }
        truth += path.toUtf8() + (spoilt ? ",1\n" : ",0\n");
    }
    QSaveFile file(target.filePath(u"truth.csv"_s));
    return file.open(QIODevice::WriteOnly) && file.write(truth) > 0 && file.commit();
}

bool cut(const QDir& source, const QDir& forFind, const QDir& forDrift)
{
    const QByteArray pixels =
        readBody(source.filePath(u"t10k-images-idx3-ubyte.gz"_s), 16, kImages * kArea);
    const QByteArray labels = readBody(source.filePath(u"t10k-labels-idx1-ubyte.gz"_s), 8, kImages);
    return !pixels.isEmpty() && !labels.isEmpty() && cutForFind(pixels, labels, forFind) &&
           cutForDrift(pixels, forDrift);
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 4 ||
        !cut(QFile::decodeName(argv[1]), QFile::decodeName(argv[2]), QFile::decodeName(argv[3]))) {
        std::cerr << "The sample could not be cut from Fashion-MNIST's t10k files.\n";
        return 1;
    }
    return 0;
}
