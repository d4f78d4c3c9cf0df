#include "support/pictures.h"
#include "support/shell.h"
#include "support/suite.h"
#include "support/tiffs.h"

#include "platform/locations.h"

namespace kindred::test {

/// The manual's example on pipeline.onnx, against `kindred score`, under each preparation.
class PipelineTest : public QObject {
    Q_OBJECT

    using Type = TiffLayout::Type;

    static QByteArray encoded(const QString& kind, const QImage& image)
    {
        if (kind == "12 bits") {
            return savedWide(image, ".png", 4095.0 / 255);
        }
        if (kind == "decibels") {
            return tiffOf(image.size(), 1, samplesOf(image, -25, 0),
                          {.bits = 32, .type = Type::Float});
        }
        return kind == "turned" ? saved(image.transformed(QTransform().rotate(-90)), ".jpg", 6)
                                : saved(image, ".png");
    }

private Q_SLOTS:
    void agreesWithKindred_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QSize>("size");
        QTest::addColumn<QString>("options");
        const QString find = "find tonight --positives tonight/0.png --prior 30% ";
        QTest::newRow("cropped") << "turned" << QSize(300, 170)
                                 << find + "--crop top=10%,bottom=25%,left=7%";
        QTest::newRow("12 bits") << "12 bits" << QSize(28, 28) << find;
        QTest::newRow("decibels") << "decibels" << QSize(90, 60)
                                  << "drift tonight --reference trusted --crop right=12%";
        QTest::newRow("8 bits beside a range")
            << "plain" << QSize(28, 28) << find + "--range=-25:0";
        QTest::newRow("bands") << "plain" << QSize(28, 28) << find + "--bands 3,1,2";
        QTest::newRow("large") << "plain" << QSize(1200, 700) << find + "--crop bottom=8%";
        QTest::newRow("a network")
            << "12 bits" << QSize(50, 40) << find + "--encoder none --set epochs=30 --crop top=20%";
    }

    void agreesWithKindred()
    {
        QFETCH(const QString, kind);
        QFETCH(const QSize, size);
        QFETCH(const QString, options);
        if (!QStringList{"cropped", "12 bits", "decibels"}.contains(QTest::currentDataTag())) {
            LONG_FORM_ONLY();
        }
        const Shell shell;
        const auto files = QDir(installedPath("drift-sample/reference"))
                               .entryInfoList({"*.png"}, QDir::Files, QDir::Name);
        for (int i = 0; i < (options.startsWith("drift") ? 60 : 24); ++i) {
            QImage image = QImage(files.at(i).filePath()).convertToFormat(QImage::Format_RGB32);
            for (QRgb& pixel :
                 std::span(reinterpret_cast<QRgb*>(image.bits()), image.sizeInBytes() / 4)) {
                pixel = qRgb(qRed(pixel), qRed(pixel) * (i % 4) / 3, i < 8 ? 200 : 40);
            }
            image = image.scaled(size, {}, Qt::SmoothTransformation)
                        .convertToFormat(QImage::Format_RGB888);
            shell.write(QString(i < 24 ? "tonight/%1.png" : "trusted/%1.png").arg(i),
                        encoded(kind, image));
        }
        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        const auto made = shell.run(options + (options.contains("none") ? "" : " --encoder tiny") +
                                    " --model rivers --out own.csv");
        QVERIFY2(made.status == 0, qPrintable(made.err));
        const auto example = shell.start(qEnvironmentVariable("KINDRED_READERS_PYTHON"),
                                         {"-c", blocksOf("docs/export.md", "python").first()});
        QVERIFY2(example.status == 0, qPrintable(example.err));
        shell.write("example.csv", QString(example.out).replace(' ', ',').toUtf8());
        QCOMPARE(shell.run("score rivers tonight --out own.csv").status, 0);
        const auto own = shell.scores("own.csv");
        const auto theirs = shell.scores("example.csv");
        QCOMPARE(theirs.keys(), own.keys());
        QCOMPARE_GT(std::ranges::max(own) - std::ranges::min(own), 0.2);
        double gap = 0;
        for (const QString& name : own.keys()) {
            gap += std::abs(own[name] - theirs[name]) / 24;
        }
        qInfo("pipeline.onnx differs by %.5f on average", gap);
        QCOMPARE_LE(gap, 0.02);
    }
};

KINDRED_SUITE(PipelineTest)

} // namespace kindred::test

#include "pipelinetest.moc"
