#include "support/files.h"
#include "support/suite.h"

#include "dataset/decoding/decoder.h"
#include "dataset/scanner.h"
#include "features/embedder.h"

#include <QBuffer>
#include <QColorSpace>

#include <random>

namespace kindred::test {

/// Scanning, decoding and the feature cache.
class ImagesTest : public QObject {
    Q_OBJECT

    static QByteArray encoded(const QImage& image, const char* format)
    {
        QBuffer buffer;
        image.save(&buffer, format);
        return buffer.data();
    }

    static QImage filled(QSize size, QColor color, QImage::Format format = QImage::Format_RGB32)
    {
        QImage image(size, format);
        image.fill(color);
        return image;
    }

    static QColor firstPixel(const QImage& image)
    {
        const RgbImage rgb = decodeImage(encoded(image, "PNG"), 64, Shrink::KeepShape).value();
        return {rgb.pixels[0], rgb.pixels[1], rgb.pixels[2]};
    }

private Q_SLOTS:
    void scanIsSortedAndPassesOverJunk()
    {
        const Scratch folder;
        const QStringList images{"a b/é.JPG", "a.png", "a/z.png", "b.webp"};
        for (const QString& name :
             images + QStringList{"._a.png", "__MACOSX/a.png", ".git/a.png", "notes.txt"}) {
            folder.write(name, "x");
        }
        QVERIFY(QFile::link(folder.path(), folder.path("a/cycle")));
        QVERIFY(QFile::link(folder.path("a"), folder.path("0 alias")));
        Items batches;
        const Scan scan =
            scanFolder(folder.path(), {}, [&](const Items& found) { batches << found; }).value();
        QCOMPARE(batches, scan.images);
        QCOMPARE(pathsOf(scan.images).replaceInStrings(folder.path() + '/', ""), images);
        VERIFY_FAILS(scanFolder(folder.path("gone"), {}), "does not exist");
    }

    void decoderShrinksAndNeverEnlarges()
    {
        const QByteArray wide = encoded(filled({400, 50}, Qt::red), "JPEG");
        const auto sizeOf = [&](int longest, Shrink shrink) {
            const RgbImage image = decodeImage(wide, longest, shrink).value();
            return QSize(image.width, image.height);
        };
        QCOMPARE(sizeOf(80, Shrink::KeepShape), QSize(80, 10));
        QCOMPARE(sizeOf(80, Shrink::EachSide), QSize(80, 50));
        QCOMPARE(sizeOf(900, Shrink::KeepShape), QSize(400, 50));
    }

    void decoderGivesSrgb()
    {
        QCOMPARE(firstPixel(filled({4, 4}, {10, 20, 30})), QColor(10, 20, 30));
        QCOMPARE(firstPixel(filled({4, 4}, {10, 20, 30}, QImage::Format_RGBX64)),
                 QColor(10, 20, 30));
        QCOMPARE(
            firstPixel(filled({4, 4}, {77, 77, 77}).convertToFormat(QImage::Format_Grayscale8)),
            QColor(77, 77, 77));
        QCOMPARE(firstPixel(filled({4, 4}, Qt::transparent, QImage::Format_ARGB32)),
                 QColor(128, 128, 128));
        QImage tagged = filled({4, 4}, {200, 60, 60});
        tagged.setColorSpace(QColorSpace::SRgb);
        tagged.convertToColorSpace(QColorSpace::AdobeRgb);
        QCOMPARE_LT(tagged.pixelColor(0, 0).red(), 190);
        COMPARE_NEAR(firstPixel(tagged).red(), 200, 2);
    }

    void damagedFilesSayWhy()
    {
        QImage noise({200, 200}, QImage::Format_RGB32);
        std::generate_n(noise.bits(), noise.sizeInBytes(), std::mt19937(6));
        for (const char* format : {"JPEG", "PNG"}) {
            const QByteArray whole = encoded(noise, format);
            VERIFY_OK(decodeForEncoder(whole));
            VERIFY_FAILS(decodeForEncoder(whole.first(whole.size() / 2)), "damaged");
        }
        VERIFY_FAILS(decodeForEncoder({}), "empty");
        VERIFY_FAILS(decodeForEncoder("just some words"), "not an image");
    }

    void cacheDropsOnlyDamagedRecords()
    {
        const Scratch folder;
        const ContentHashes hashes{contentHash("a"), contentHash("b"), contentHash("c")};
        {
            FeatureCache cache(folder.path(), 2);
            for (const ContentHash& hash : hashes) {
                VERIFY_OK(cache.add(hash, std::array{1.5F, -2.F}));
            }
        }
        const QString name = QDir(folder.path()).entryList({"*.records"}).first();
        QByteArray segment = folder.read(name).chopped(1);
        segment[33] = 'x';
        folder.write(name, segment);
        const FeatureCache cache(folder.path(), 2);
        QVERIFY(!cache.contains(hashes[0]) && !cache.contains(hashes[2]));
        QCOMPARE(cache.rows({hashes[1]}).value().matrix().values, (std::vector{1.5F, -2.F}));
    }

    void embeddingResumesAndGoesByContent()
    {
        const Scratch folder;
        const QStringList files = imagesIn(folder.copySample("pool", {"Bag", "Coat"}, 200));
        FileHashes hashes;
        const auto embed = [&](const QStringList& paths, const Job& job = {},
                               const Settings& settings = {}) {
            return Embedder(resolveEncoder({tinyEncoder(), settings}, {}).value(), hashes,
                            folder.path("cache"))
                .embed(ItemId::ofEach(paths), job);
        };
        const std::stop_source stop;
        qint64 done = 0;
        const auto stopAtTen = [&](const Progress& progress) {
            done = progress.done;
            if (done >= 10) {
                stop.request_stop();
            }
        };
        QCOMPARE(embed(files, {stop.get_token(), stopAtTen}).error().kind, Error::Kind::Stopped);
        QCOMPARE_LT(done, 400);
        QCOMPARE(embed(files)->computed, 400 - done);
        QCOMPARE(embed(files)->computed, 0);
        QCOMPARE(embed({folder.write("copy.jpg", folder.read("pool/Bag/0.png"))})->computed, 0);
        QCOMPARE(
            embed({folder.write("copy.jpg", encoded(filled({9, 9}, Qt::blue), "PNG"))})->computed,
            1);
        QCOMPARE(embed({files[0]}, {}, {{"block", "1"}})->computed, 1);
    }
};

KINDRED_SUITE(ImagesTest)

} // namespace kindred::test

#include "imagestest.moc"
