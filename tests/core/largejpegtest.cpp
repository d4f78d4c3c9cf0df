#include "support/suite.h"

#include "bench/imagesets.h"
#include "dataset/decoding/decoder.h"
#include "dataset/decoding/jpegskim.h"
#include "dataset/scanner.h"
#include "features/embedder.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageWriter>

#include <random>

using namespace Qt::StringLiterals;

namespace kindred::test {

/// The quick way through a camera's JPEG, against libjpeg's whole decoding.
class LargeJpegTest : public QObject {
    Q_OBJECT

    /// Patches of color under noise.
    static QImage picture(QSize size)
    {
        std::mt19937 random(1);
        QImage patches({9, 7}, QImage::Format_RGB32);
        std::generate_n(reinterpret_cast<QRgb*>(patches.bits()), 63,
                        [&] { return (random() & 0x7F7F7FU) + 0xFF404040U; });
        QImage image = patches.scaled(size);
        for (QRgb& pixel :
             std::span(reinterpret_cast<QRgb*>(image.bits()), image.sizeInBytes() / 4)) {
            pixel += random() & 0x1F1F1FU;
        }
        return image;
    }

    /// Above a quality of 90 Qt keeps the colors at full resolution.
    static QByteArray jpegOf(const QImage& image, int quality, bool progressive = false)
    {
        QBuffer buffer;
        QImageWriter writer(&buffer, "JPEG");
        writer.setQuality(quality);
        writer.setProgressiveScanWrite(progressive);
        writer.write(image);
        return buffer.data();
    }

    /// The mean difference from the means of the whole image's blocks.
    static double gapFromWhole(const RgbImage& skimmed, const QByteArray& bytes)
    {
        const QImage whole = QImage::fromData(bytes).convertToFormat(QImage::Format_RGB888);
        const int width = whole.width() / 8;
        const int height = whole.height() / 8;
        double gap = 0;
        for (int y = 0; y < height; ++y) {
            for (int i = 0; i < 3 * width; ++i) {
                double sum = 0;
                for (int pixel = 0; pixel < 64; ++pixel) {
                    const uchar* line = whole.constScanLine(8 * y + pixel / 8);
                    const int place = 3 * (i / 3 * 8 + pixel % 8) + i % 3;
                    sum += line[place];
                }
                gap += std::abs(sum / 64 - skimmed.pixels[3 * y * skimmed.width + i]);
            }
        }
        return gap / std::max(1, 3 * width * height);
    }

private Q_SLOTS:
    void eachPixelIsABlocksMean()
    {
        // At 100, blocks are full and have no symbol for their end.
        for (const int quality : {30, 90, 100}) {
            const QByteArray bytes = jpegOf(picture({333, 203}), quality);
            const RgbImage skimmed = skimJpeg(bytes).value();
            QCOMPARE(QSize(skimmed.width, skimmed.height), QSize(42, 25));
            QCOMPARE_LT(gapFromWhole(skimmed, bytes), 0.7);
        }
    }

    void camerasFilesAgreeOrAreLeftAlone()
    {
        const auto formats = imageSet("formats");
        if (!formats) {
            QSKIP(formats.error().message.c_str());
        }
        int skimmedFiles = 0;
        const Scan scan = scanFolder(*formats, {}).value();
        for (const QString& path : pathsOf(scan.images)) {
            const ImageFile file = readImageFile(path).value();
            if (const auto skimmed = skimJpeg(file.bytes)) {
                ++skimmedFiles;
                QVERIFY2(gapFromWhole(*skimmed, file.bytes) < 1.5, qPrintable(path));
            }
        }
        QCOMPARE_GE(skimmedFiles, 10);
    }

    void restartsBeginAfresh()
    {
        // Two units with the same data, the second after a restart.
        const QByteArray unit = jpegOf(picture({16, 16}), 90);
        const qsizetype scan = unit.indexOf("\xFF\xDA");
        QByteArray twice = unit.chopped(2) + "\xFF\xD0" + unit.sliced(scan + 14);
        twice.insert(scan, "\xFF\xDD\x00\x04\x00\x01"_ba);
        twice[unit.indexOf("\xFF\xC0") + 6] = 32;
        const RgbImage skimmed = skimJpeg(twice).value();
        QCOMPARE(skimmed.height, 4);
        QVERIFY(std::ranges::equal(std::span(skimmed.pixels).first(12),
                                   std::span(skimmed.pixels).last(12)));
        QVERIFY(!skimJpeg(twice.replace("\xFF\xD0", "\xFF\xD1")));
    }

    void damageIsRefusedOrHarmless()
    {
        const QByteArray whole = jpegOf(picture({64, 48}), 90);
        QVERIFY(!skimJpeg(whole.chopped(2)) && !skimJpeg(whole.chopped(40) + "\xFF\xD9") &&
                !skimJpeg("text"));
        std::mt19937 random(2);
        for (int trial = 0; trial < 500; ++trial) {
            QByteArray bytes = whole;
            bytes[random() % bytes.size()] = static_cast<char>(random());
            if (const auto skimmed = skimJpeg(bytes)) {
                QCOMPARE(skimmed->pixels.size(), 3UL * skimmed->width * skimmed->height);
            }
        }
    }

    void aLargeFileIsUprightSrgbOnEveryPath()
    {
        QImage image = picture({2800, 3200});
        image.setColorSpace(QColorSpace::SRgb);
        const QImage expected =
            image.scaled(35, 40, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                .transformed(QTransform().rotate(90));
        image.convertToColorSpace(QColorSpace::AdobeRgb);
        const QByteArray turned =
            "\xFF\xE1\x00\x22"_ba +
            "Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"_ba;
        for (const bool progressive : {false, true}) {
            const QByteArray bytes = jpegOf(image, 70, progressive).insert(2, turned);
            QCOMPARE(skimJpeg(bytes).has_value(), !progressive);
            const RgbImage rgb = decodeForEncoder(bytes).value();
            QCOMPARE(QSize(rgb.width, rgb.height), QSize(400, 350));
            // The middle of each patch.
            for (int patch = 0; patch < 63; ++patch) {
                const QPoint at((patch % 7 * 80 + 40) / 14, (patch / 7 * 70 + 35) / 18);
                const auto pixel = std::span(rgb.pixels)
                                       .subspan(3UL * ((10 * at.y() + 5) * 400 + 10 * at.x() + 5));
                COMPARE_NEAR(pixel[0], expected.pixelColor(at).red(), 8);
                COMPARE_NEAR(pixel[1], expected.pixelColor(at).green(), 8);
            }
            VERIFY_FAILS(decodeForEncoder(bytes.first(bytes.size() / 2)), "damaged");
        }
    }
};

KINDRED_SUITE(LargeJpegTest)

} // namespace kindred::test

#include "largejpegtest.moc"
