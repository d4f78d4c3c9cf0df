// cutsample FOLDER FIND DRIFT: cuts both samples from Fashion-MNIST's test images, as PNG files.

#include "bench/corruptions.h"
#include "bench/fashionmnist.h"

#include <QMap>
#include <QSaveFile>

#include <iostream>

using namespace Qt::StringLiterals;
using kindred::FashionMnist;

namespace {

constexpr qsizetype kImages = 10'000;
constexpr int kPerClass = 200;

/// Returns the path within `target`, or nothing.
QString save(const QImage& image, const QDir& target, const QString& folder, qsizetype index)
{
    const QString path = folder + u"/%1.png"_s.arg(index, 4, 10, u'0');
    return target.mkpath(folder) && image.save(target.filePath(path)) ? path : QString();
}

bool cutForFind(const FashionMnist& set, const QDir& target)
{
    QMap<QString, int> taken;
    for (qsizetype i = 0; i < kImages; ++i) {
        if (taken[set.className(i)]++ < kPerClass &&
            save(set.image(i), target, set.className(i), i).isEmpty()) {
            return false;
        }
    }
    return true;
}

/// A reference, and a batch from three cameras: one sound, one that blurs every second image and
/// one that adds noise to every third.
bool cutForDrift(const FashionMnist& set, const QDir& target)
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
        QImage image = set.image(i);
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
    const FashionMnist set(source, u"t10k"_s);
    return set.size() == kImages && cutForFind(set, forFind) && cutForDrift(set, forDrift);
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
