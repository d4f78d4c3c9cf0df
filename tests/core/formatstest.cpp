#include "support/files.h"
#include "support/pictures.h"
#include "support/suite.h"

#include "bench/imagesets.h"
#include "dataset/scanner.h"
#include "features/embedder.h"
#include "pipeline/embed.h"
#include "session/thumbnails.h"

#include <QBuffer>
#include <QColorSpace>

#include <numeric>

namespace kindred::test {

/// One picture, however it was saved.
class FormatsTest : public QObject {
    Q_OBJECT

    struct Variant {
        QString name;
        QByteArray bytes;
        /// Whether it has lost its colors.
        bool grey = false;
    };

    static QByteArray byQt(const QImage& image, const char* format)
    {
        QBuffer buffer;
        image.save(&buffer, format, 95);
        return buffer.data();
    }

    static QImage greyScene() { return scene().convertToFormat(QImage::Format_Grayscale8); }

    /// What a camera stores for each of EXIF's orientations, by the standard's table.
    static QImage stored(int orientation)
    {
        const std::array<QTransform, 8> undo{{{1, 0, 0, 1, 0, 0},
                                              {-1, 0, 0, 1, 0, 0},
                                              {-1, 0, 0, -1, 0, 0},
                                              {1, 0, 0, -1, 0, 0},
                                              {0, 1, 1, 0, 0, 0},
                                              {0, -1, 1, 0, 0, 0},
                                              {0, -1, -1, 0, 0, 0},
                                              {0, 1, -1, 0, 0, 0}}};
        return scene().transformed(undo.at(orientation - 1)).convertToFormat(QImage::Format_RGB888);
    }

    static QList<Variant> variants()
    {
        const QImage plain = scene();
        QImage tagged = plain;
        tagged.setColorSpace(QColorSpace::SRgb);
        const QImage wideGamut = tagged.convertedToColorSpace(QColorSpace::ProPhotoRgb);
        const QImage adobe = tagged.convertedToColorSpace(QColorSpace::AdobeRgb);
        const QByteArray cmyk = savedAsCmyk(plain, ".jpg[Q=95]");
        QList<Variant> all{
            {"plain.png", byQt(plain, "PNG")},
            {"grey.png", byQt(greyScene(), "PNG"), true},
            {"grey.jpg", saved(greyScene(), ".jpg[Q=95]"), true},
            {"grey16.png", savedWide(greyScene(), ".png", 257), true},
            {"greyfloat.tif", savedWide(greyScene(), ".tif", 1.0 / 255, true), true},
            {"wide.png", savedWide(plain, ".png", 257)},
            {"wide.tif", savedWide(plain, ".tif", 257)},
            {"float.tif", savedWide(plain, ".tif", 1.0 / 255, true)},
            {"cmyk.jpg", cmyk},
            {"ycck.jpg", asYcck(cmyk)},
            {"cmyk.tif", savedAsCmyk(plain, ".tif")},
            {"prophoto.png", byQt(wideGamut, "PNG")},
            {"prophoto16.png", savedWide(wideGamut, ".png", 257)},
            {"adobe.jpg", saved(adobe, ".jpg[Q=95]")},
            {"palette.png", byQt(plain.convertToFormat(QImage::Format_Indexed8), "PNG")},
            {"interlaced.png", saved(plain, ".png[interlace]")},
            {"opaque.png", byQt(plain.convertToFormat(QImage::Format_ARGB32), "PNG")},
            {"progressive.jpg", saved(plain, ".jpg[Q=95,interlace]")},
            {"a.heic", saved(plain, ".heic[Q=90]")},
            {"ten.heic", savedWide(plain, ".heic[Q=90,bitdepth=10]", 257)},
            {"a.avif", saved(plain, ".avif[Q=90]")},
            {"a.webp", saved(plain, ".webp[lossless]")},
            {"lossy.webp", saved(plain, ".webp[Q=100,smart_subsample]")},
            {"a.jxl", saved(plain, ".jxl[Q=95]")},
            {"a.jp2", saved(plain, ".jp2[lossless]")},
            {"a.bmp", byQt(plain, "BMP")},
            {"a.ppm", byQt(plain, "PPM")},
            {"pages.tif", savedWithPages(plain, ".tif")},
            {"frames.gif", savedWithPages(plain, ".gif")},
            {"frames.webp", savedWithPages(plain, ".webp[lossless]")},
            {"UPPER.JPG", saved(plain, ".jpg[Q=95]")},
            {"png.jpg", saved(plain, ".png")},
            {"heic.jpeg", saved(plain, ".heic[Q=91]")},
            {"turned16.tif", saved(stored(6).convertToFormat(QImage::Format_RGBX64), ".tif", 6)},
            {"turned.webp", saved(stored(8), ".webp[lossless]", 8)},
            {"turned.heic", saved(stored(6), ".heic[Q=90]", 6)}};
        for (int orientation = 1; orientation <= 8; ++orientation) {
            all << Variant{QString("exif%1.jpg").arg(orientation),
                           saved(stored(orientation), ".jpg[Q=96]", orientation)};
        }
        return all;
    }

    static double cosine(std::span<const float> a, std::span<const float> b)
    {
        const auto dot = [](auto p, auto q) {
            return std::inner_product(p.begin(), p.end(), q.begin(), 0.0);
        };
        return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
    }

    static Matrix featuresOf(const QStringList& paths)
    {
        FileHashes hashes;
        return embedPool(ItemId::ofEach(paths), EncoderChoice(), hashes, {})
            .and_then(EmbedOutcome::of)
            .value()
            .features.matrix();
    }

    QList<Variant> m_variants = variants();

private Q_SLOTS:
    void everyWayGivesTheSameThumbnail()
    {
        QStringList faults;
        for (const auto& [name, bytes, grey] : std::as_const(m_variants)) {
            const auto image = decodeImage(bytes, 160, Shrink::KeepShape);
            const QImage expected =
                (grey ? greyScene() : scene()).scaled(160, 120, {}, Qt::SmoothTransformation);
            if (const double gap = image ? differenceOf(toQImage(*image), expected) : 255;
                gap > 3) {
                faults << QString("%1 %2 %3").arg(name).arg(gap).arg(errorOf(image));
            }
        }
        QCOMPARE(faults.join('\n'), "");
    }

    void everyWayGivesNearlyTheSameFeatures()
    {
        const Scratch folder;
        QStringList paths;
        for (const Variant& variant : std::as_const(m_variants)) {
            paths << folder.write(variant.name, variant.bytes);
        }
        // Each of the two pages of pages.tif is an image.
        QCOMPARE(imagesIn(folder.path()).size(), paths.size() + 1);
        const Matrix features =
            featuresOf(paths << folder.write("turned.png", byQt(stored(6), "PNG")));
        QCOMPARE(features.rows, paths.size());
        QStringList faults;
        // Lossy WebP always halves the resolution of colors.
        for (qsizetype i = 0; i < m_variants.size(); ++i) {
            if (const double likeness =
                    cosine(features.row(i), features.row(m_variants[i].grey ? 1 : 0));
                likeness < (m_variants[i].name == "lossy.webp" ? 0.95 : 0.97)) {
                faults << QString("%1 %2").arg(m_variants[i].name).arg(likeness);
            }
        }
        QCOMPARE(faults.join('\n'), "");
        QCOMPARE_LT(cosine(features.row(0), features.row(features.rows - 1)), 0.97);
    }

    void aCutFileIsSkippedOrWhole()
    {
        QStringList faults;
        for (const auto& [name, bytes, grey] : std::as_const(m_variants)) {
            const QImage whole = toQImage(decodeForEncoder(bytes).value());
            for (const int percent : {5, 30, 60, 90}) {
                const QByteArray cut = bytes.first(bytes.size() * percent / 100);
                // Only later pages or metadata may have gone.
                for (const auto& image :
                     {decodeForEncoder(cut), decodeImage(cut, 512, Shrink::KeepShape)}) {
                    if (image && differenceOf(toQImage(*image), whole) > 0.5) {
                        faults << QString("%1 at %2%: %3")
                                      .arg(name)
                                      .arg(percent)
                                      .arg(differenceOf(toQImage(*image), whole));
                    }
                }
            }
        }
        QCOMPARE(faults.join('\n'), "");
    }

    void aCutJpegWithAnEndMarkerIsSkipped()
    {
        for (const int side : {320, 3200}) {
            const QByteArray bytes = saved(scene().scaled(side, side), ".jpg", 6);
            VERIFY_FAILS(decodeForEncoder(bytes.first(bytes.size() / 2) + "\xFF\xD9"), "damaged");
            // Cameras often leave stray bytes before a marker, which libjpeg also warns of.
            VERIFY_OK(decodeForEncoder(bytes.chopped(2) + QByteArray(40, 1) + "\xFF\xD9"));
        }
        QImage grey(64, 64, QImage::Format_RGB888);
        grey.fill({128, 128, 128});
        VERIFY_OK(decodeForEncoder(saved(grey, ".jpg")));
    }

    void transparentDrawingsStayDistinct()
    {
        const Scratch folder;
        QStringList paths;
        for (const QColor ink : {Qt::black, Qt::white}) {
            for (const bool round : {true, false}) {
                // Only the alpha channel holds the drawing.
                QImage drawing(100, 100, QImage::Format_ARGB32);
                for (int i = 0; i < 100 * 100; ++i) {
                    const bool inside =
                        round ? std::hypot(i % 100 - 50, i / 100 - 50) < 30 : i % 20 < 5;
                    drawing.setPixel(i % 100, i / 100,
                                     qRgba(ink.red(), ink.red(), ink.red(), inside ? 255 : 0));
                }
                for (const QByteArray& bytes :
                     {saved(drawing, ".webp[lossless]"), savedWide(drawing, ".png", 257),
                      byQt(drawing, "PNG")}) {
                    const QImage image = toQImage(decodeForEncoder(bytes).value());
                    QCOMPARE(image.pixel(10, 0), qRgb(128, 128, 128));
                    QCOMPARE(image.pixel(62, 50), ink.rgb());
                }
                paths << folder.write(QString::number(paths.size()) + ".png", byQt(drawing, "PNG"));
            }
        }
        const Matrix features = featuresOf(paths);
        QCOMPARE_LT(cosine(features.row(0), features.row(1)), 0.8);
        QCOMPARE_LT(cosine(features.row(2), features.row(3)), 0.8);
    }

    void thePublicSamplesAreScoredOrSayWhy()
    {
        const auto formats = imageSet("formats");
        if (!formats) {
            QSKIP(formats.error().message.c_str());
        }
        const QStringList paths = imagesIn(*formats);
        FileHashes hashes;
        const auto skipped =
            embedPool(ItemId::ofEach(paths), EncoderChoice{tinyEncoder()}, hashes, {})
                .value()
                .skipped();
        QCOMPARE(paths.size(), 248);
        QVERIFY2(skipped.size() <= 4, qPrintable(skipped.keys().join('\n')));
        for (const QString& reason : skipped) {
            VERIFY_HAS(reason, "unsupported");
        }
    }
};

KINDRED_SUITE(FormatsTest)

} // namespace kindred::test

#include "formatstest.moc"
