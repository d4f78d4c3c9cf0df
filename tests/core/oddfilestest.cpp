#include "support/pictures.h"
#include "support/shell.h"
#include "support/suite.h"
#include "support/tiffs.h"

#include "bench/imagesets.h"
#include "dataset/decoding/decoder.h"
#include "dataset/decoding/metadata.h"
#include "dataset/rangesurvey.h"
#include "dataset/scanner.h"
#include "session/thumbnails.h"

#include <QColorSpace>
#include <QTimeZone>

#include <exiv2/exiv2.hpp>

namespace kindred::test {

/// Files from instruments, phones and accidents, each against the picture that it holds.
class OddFilesTest : public QObject {
    Q_OBJECT

    using Type = TiffLayout::Type;
    using Packing = TiffLayout::Packing;

    /// Null if it cannot be decoded.
    static QImage shown(const QByteArray& bytes, const Rendering& rendering = {})
    {
        return decodeImage(bytes, 1000, Shrink::KeepShape, rendering)
            .transform(toQImage)
            .value_or(QImage());
    }

    /// The files as they look under the one value range that they call for.
    static QList<QImage> shownTogether(const QStringList& paths)
    {
        const Rendering rendering{
            surveyRange(FileSample(ItemId::ofEach(paths)), {}, {}).value().range};
        QList<QImage> images;
        for (const QString& path : paths) {
            images << shown(readImageFile(path).value().bytes, rendering);
        }
        return images;
    }

    static QImage recolored(QImage image, const std::function<QRgb(QRgb)>& colorOf)
    {
        for (int i = 0; i < image.width() * image.height(); ++i) {
            const QPoint at(i % image.width(), i / image.width());
            image.setPixel(at, colorOf(image.pixel(at)));
        }
        return image;
    }

    static QImage redAsGrey(const QImage& image)
    {
        return recolored(image,
                         [](QRgb color) { return qRgb(qRed(color), qRed(color), qRed(color)); });
    }

    /// A row of 64 values from `low` to `high`.
    static QByteArray ramp(double low, double high, const TiffLayout& layout)
    {
        return tiffOf(
            {64, 8}, 1, [=](int, int x, int) { return low + (high - low) * x / 63; }, layout);
    }

    static int greyAt(const QImage& image, int x) { return qGray(image.pixel(x, 0)); }

    QImage m_scene = scene().scaled(100, 70);

private Q_SLOTS:
    void otherFormatsAreSkippedAndStartNoProgram()
    {
        const Shell shell;
        shell.write("pool/sound.png", saved(m_scene, ".png"));
        shell.write("pool/eps.jpg",
                    "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n0 0 9 9 rectfill showpage\n");
        shell.write("pool/svg.png", "<svg xmlns='http://www.w3.org/2000/svg' width='9' "
                                    "height='9'><rect width='9' height='9'/></svg>");
        shell.write(
            "pool/pdf.jpg",
            "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 "
            "R]/Count 1>>endobj\n"
            "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>endobj\ntrailer<</Root 1 0 R>>\n");
        QFile::setPermissions(
            shell.write("bin/gs", "#!/bin/sh\n: >" + shell.path("started").toUtf8()),
            QFile::ReadOwner | QFile::ExeOwner);
        const ScopedVariable path("PATH", shell.path("bin") + ':' + qEnvironmentVariable("PATH"));
        const auto outcome = shell.runTiny("embed pool --json");
        QCOMPARE(outcome.json["scored"], 1);
        QCOMPARE(outcome.err.count("not an image in a known format"), 3);
        QVERIFY(!QFile::exists(shell.path("started")));
    }

    void aCutTiffIsSkipped()
    {
        for (const TiffLayout& layout :
             std::vector<TiffLayout>{{},
                                     {.packing = Packing::Deflate},
                                     {.packing = Packing::Jpeg},
                                     {.tile = 32},
                                     {.packing = Packing::Deflate, .tile = 32},
                                     {.planar = true}}) {
            const QByteArray whole = tiffOf(m_scene.size(), 3, samplesOf(m_scene), layout);
            QCOMPARE_LT(differenceOf(shown(whole), m_scene), 2);
            VERIFY_FAILS(decodeImage(whole.first(whole.size() * 2 / 3), 512, Shrink::EachSide),
                         "damaged");
            if (layout.packing == Packing::Deflate) {
                const QByteArray holed =
                    QByteArray(whole).replace(whole.size() / 2, 600, QByteArray(600, 0));
                VERIFY_FAILS(decodeImage(holed, 512, Shrink::EachSide), "damaged");
            }
        }
    }

    void aSmallCutJpegIsSkippedAndAnOddScanHeaderIsNot()
    {
        QByteArray bytes = saved(scene().scaled(64, 64), ".jpg[Q=95,keep=none]");
        const qsizetype scan = bytes.indexOf("\xFF\xDA");
        VERIFY_FAILS(
            decodeImage(bytes.first((scan + bytes.size()) / 2) + "\xFF\xD9", 512, Shrink::EachSide),
            "damaged");
        const QImage sound = shown(bytes);
        // Some phones write 0 as the last coefficient of the scan, which a sequential file ignores.
        bytes[scan + 12] = 0;
        QCOMPARE(differenceOf(shown(bytes), sound), 0);
    }

    void theFirstThreeBandsAreColorsHoweverTheyAreStored()
    {
        for (const auto& [bits, type, white] : {std::tuple{8, Type::Unsigned, 255.0},
                                                {16, Type::Unsigned, 4095.0},
                                                {32, Type::Float, 1.0}}) {
            for (const int bands : {3, 4, 6}) {
                for (const auto& [planar, tile] : {std::pair{false, 0}, {true, 0}, {true, 32}}) {
                    const QByteArray bytes =
                        tiffOf(m_scene.size(), bands, samplesOf(m_scene, 0, white),
                               {.bits = bits, .type = type, .planar = planar, .tile = tile});
                    QVERIFY2(differenceOf(shown(bytes, {ValueRange{0, white}}), m_scene) < 0.5,
                             qPrintable(QString("%1 bits, %2 bands, %3 %4")
                                            .arg(bits)
                                            .arg(bands)
                                            .arg(planar)
                                            .arg(tile)));
                }
            }
        }
        const QImage see = shown(tiffOf(m_scene.size(), 4, samplesOf(m_scene), {.alpha = true}));
        QCOMPARE(see.pixel(0, 0), qRgb(128, 128, 128));
        QCOMPARE(see.pixel(8, 0), m_scene.pixel(8, 0));
    }

    void aPersonChoosesTheBands()
    {
        const QByteArray four = tiffOf(m_scene.size(), 4, samplesOf(m_scene));
        QCOMPARE(differenceOf(shown(four, {.bands = {3, 2, 1}}), m_scene.rgbSwapped()), 0);
        QCOMPARE(differenceOf(shown(four, {.bands = {1}}), redAsGrey(m_scene)), 0);
        QCOMPARE(qRed(shown(four, {.bands = {4, 3, 2}}).pixel(8, 0)), 255);
        VERIFY_FAILS(decodeImage(four, 512, Shrink::KeepShape, {.bands = {5}}),
                     "it has 4 bands, so band 5");
        QCOMPARE(differenceOf(shown(tiffOf(m_scene.size(), 2, samplesOf(m_scene))),
                              recolored(m_scene,
                                        [](QRgb color) {
                                            return qRgb(qRed(color), qGreen(color), qRed(color));
                                        })),
                 0);
    }

    void aProfileOrAnOddScaleKeepsThePicture()
    {
        const SampleAt encoded = samplesOf(m_scene, 0, 1);
        const auto linear = [&](int band, int x, int y) {
            return std::pow((encoded(band, x, y) + 0.055) / 1.055, 2.4);
        };
        const TiffLayout layout{.bits = 32,
                                .type = Type::Float,
                                .profile = QColorSpace(QColorSpace::SRgbLinear).iccProfile()};
        QCOMPARE_LT(differenceOf(shown(tiffOf(m_scene.size(), 3, linear, layout)), m_scene), 1);
        const QByteArray negative = tiffOf(m_scene.size(), 1, samplesOf(m_scene, 4095, 0),
                                           {.bits = 16, .whiteIsZero = true});
        QCOMPARE_LT(differenceOf(shown(negative, {ValueRange{0, 4095}}), redAsGrey(m_scene)), 0.5);
        QCOMPARE(greyAt(shown("P5 3 1 15\n\x01\x05\x0F"), 1), 85);
    }

    void measurementsKeepTheirDetailUnderOneRange_data()
    {
        QTest::addColumn<QByteArray>("lower");
        QTest::addColumn<QByteArray>("higher");
        const TiffLayout floats{.bits = 32, .type = Type::Float};
        const TiffLayout signedCounts{.bits = 16, .type = Type::Signed};
        QTest::newRow("thermal counts")
            << ramp(51'200, 51'900, {.bits = 16}) << ramp(51'500, 52'200, {.bits = 16});
        QTest::newRow("radar") << ramp(-25, -8, floats) << ramp(-17, 0, floats);
        QTest::newRow("either side of 16 degrees") << ramp(5, 15, floats) << ramp(12, 22, floats);
        QTest::newRow("CT") << ramp(-1000, -100, signedCounts) << ramp(-500, 400, signedCounts);
    }

    void measurementsKeepTheirDetailUnderOneRange()
    {
        QFETCH(const QByteArray, lower);
        QFETCH(const QByteArray, higher);
        const Scratch folder;
        const QList<QImage> images =
            shownTogether({folder.write("a.tif", lower), folder.write("b.tif", higher)});
        for (const QImage& image : images) {
            for (int x = 0; x < 63; ++x) {
                QCOMPARE_GT(greyAt(image, x + 1), greyAt(image, x));
            }
        }
        QCOMPARE_GT(greyAt(images[1], 32), greyAt(images[0], 32) + 40);
    }

    void hdrIsShownAsItsMakerSawIt()
    {
        // The signals of 18% of reference white and of all of it, by ITU-R BT.2100 and BT.2408.
        for (const auto& [transfer, grey, white] : {std::tuple{16, 0.41, 0.58}, {18, 0.38, 0.75}}) {
            QImage signal(64, 64, QImage::Format_RGBX64);
            for (int i = 0; i < 64 * 64; ++i) {
                const auto level = static_cast<float>(i % 64 < 32 ? grey : white);
                signal.setPixelColor(i % 64, i / 64, QColor::fromRgbF(level, level, level));
            }
            for (const char* format :
                 {".heic[lossless,bitdepth=10]", ".avif[lossless,bitdepth=10]"}) {
                QByteArray bytes = saved(signal, format);
                const qsizetype codes = bytes.indexOf("colrnclx");
                QCOMPARE_GT(codes, 0);
                bytes[codes + 11] = static_cast<char>(transfer);
                const QImage image = shown(bytes);
                COMPARE_NEAR(greyAt(image, 8), 118, 4);
                QCOMPARE_GT(greyAt(image, 56), 240);
            }
        }
    }

    void aDateIsFoundInAnyTagAndSpelling()
    {
        const Scratch folder;
        const auto dated = [&](const std::string& tag, const std::string& text) {
            const QString path = folder.write("a.jpg", saved(m_scene, ".jpg[keep=none]"));
            const auto file = Exiv2::ImageFactory::open(path.toStdString());
            tag.starts_with("Xmp") ? file->xmpData()[tag].setValue(text)
                                   : file->exifData()[tag].setValue(text);
            file->writeMetadata();
            return readMetadata(path).taken;
        };
        const QDateTime expected({2024, 5, 31}, {21, 7, 9}, QTimeZone::UTC);
        for (const char* tag : {"Exif.Photo.DateTimeOriginal", "Exif.Photo.DateTimeDigitized",
                                "Exif.Image.DateTime"}) {
            for (const char* text : {"2024:05:31 21:07:09", "2024-05-31 21:07:09",
                                     "2024/05/31 21:07:09", "2024-05-31T21:07:09"}) {
                QCOMPARE(dated(tag, text), expected);
            }
            QVERIFY(dated(tag, "0000:00:00 00:00:00").isNull());
        }
        QCOMPARE(dated("Xmp.xmp.CreateDate", "2024-05-31T21:07:09+02:00"), expected);
    }

    void theCollectedFilesGiveTheirRightResults()
    {
        const auto root = imageSet("odd-files");
        if (!root) {
            QSKIP(root.error().message.c_str());
        }
        const auto filesIn = [&](const QString& folder) {
            return imagesIn(QDir::cleanPath(*root + '/' + folder));
        };
        for (const QString& path : filesIn("cut") + filesIn("not-images")) {
            QVERIFY2(!decodeFile(path, 512, {}), qPrintable(path));
        }
        for (const auto& [pattern, right] :
             {std::pair{"bands/(rgb|six|three)", "bands/right.png"},
              {"planar/.*tif", "bands/planar/right.png"},
              {"range/float", "range/right.png"},
              {"range/(white|max)", "range/right.png"},
              {"phones/(pq|hlg)", "phones/right-for-pq-and-hlg.png"}}) {
            const QStringList paths = filesIn({}).filter(QRegularExpression(pattern));
            const QImage expected =
                QImage(*root + '/' + right).convertToFormat(QImage::Format_RGB888);
            QVERIFY2(!paths.isEmpty(), pattern);
            for (const QString& path : paths) {
                const QImage image = shownTogether({path}).first();
                // HEIC is lossy, so those files are compared without their finest detail.
                const QSize size = expected.size() / (path.endsWith(".heic") ? 4 : 1);
                const auto shrunk = [&](const QImage& picture) {
                    return picture.scaled(size, {}, Qt::SmoothTransformation);
                };
                QCOMPARE(image.size(), expected.size());
                const double gap = differenceOf(
                    shrunk(image), shrunk(image.allGray() ? redAsGrey(expected) : expected));
                // That file holds 16 levels, each rounded down from a step of 17.
                QVERIFY2(gap < (path.endsWith("max15.pgm") ? 8.5 : 6),
                         qPrintable(QString("%1 %2").arg(path).arg(gap)));
            }
        }
        QCOMPARE(std::ranges::count_if(
                     filesIn("sets/dates"),
                     [](const QString& path) { return readMetadata(path).taken.isValid(); }),
                 40);
        for (const QString& path : filesIn("phones") + filesIn("science")) {
            if (runsLongForms() || !path.contains("200mp")) {
                VERIFY_OK(decodeFile(path, 512, {}));
            }
        }
    }
};

KINDRED_SUITE(OddFilesTest)

} // namespace kindred::test

#include "oddfilestest.moc"
