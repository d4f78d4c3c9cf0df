#include "support/shell.h"
#include "support/suite.h"

#include <QImage>

#include <random>

namespace kindred::test {

/// Drift's flags for single images and its alarms, from the commands.
class FlagsTest : public QObject {
    Q_OBJECT

    using Outcome = Shell::Outcome;

    /// Each is `base` with a sensor's noise of its own.
    void writeFrames(const QString& folder, const QImage& base, int count, int noise) const
    {
        std::mt19937 random(1);
        QDir().mkpath(m_shell.path(folder));
        for (int i = 0; i < count; ++i) {
            QImage frame = base.convertToFormat(QImage::Format_Grayscale8);
            for (uchar& value : std::span(frame.bits(), frame.sizeInBytes())) {
                value = std::min<uint>(255, value + random() % (noise + 1));
            }
            frame.setText("frame", QString::number(i));
            QVERIFY(frame.save(m_shell.path(QString("%1/stuck%2.png").arg(folder).arg(i))));
        }
    }

    void writeStripes(const QString& name) const
    {
        QImage image(28, 28, QImage::Format_RGB888);
        for (int i = 0; i < 28 * 28; ++i) {
            image.setPixelColor(i % 28, i / 28, i % 28 / 4 % 2 == 0 ? Qt::red : Qt::green);
        }
        m_shell.write(name, {});
        QVERIFY(image.save(m_shell.path(name)));
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.writeMixed("ref", 0, 120);
        m_shell.writeMixed("clean", 120, 80);
        m_shell.writeMixed("few", 120, 6);
        writeStripes("one/stripes.png");
        const Outcome trained = m_shell.run("drift clean --reference ref --model model --json");
        QVERIFY2(trained.status == 0, qPrintable(trained.err));
        QCOMPARE(trained.json["verdict"], "no_drift");
    }

    void anImageIsJudgedByItself()
    {
        for (const QString line : {"drift one --reference ref", "score model one"}) {
            const Outcome outcome = m_shell.run(line + " --out one.csv --max-flagged 0 --json");
            QCOMPARE(outcome.status, 3);
            QCOMPARE(outcome.json["flagged"], 1);
            const QList<QStringList> table = m_shell.table("one.csv");
            COMPARE_NEAR(table[1][table[0].indexOf("p_value")].toDouble(), 1.0 / 121, 1e-6);
        }
    }

    void theGraphCarriesTheThreshold()
    {
        m_shell.writeMixed("mixed", 120, 12);
        writeStripes("mixed/stripes.png");
        for (const QFileInfo& file : QDir(m_shell.path("mixed")).entryInfoList(QDir::Files)) {
            QVERIFY(QImage(file.filePath())
                        .scaled(224, 224, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                        .save(file.filePath()));
        }
        QCOMPARE(m_shell.run("score model mixed --set precision=fp32 --out mixed.csv").status, 0);
        QVERIFY(m_shell.predictedIn("mixed.csv").contains("stripes.png"));
        const Outcome onnx = m_shell.readWith("run_onnx.py", {"mixed", "model"});
        QVERIFY2(onnx.status == 0, qPrintable(onnx.err));
        for (const auto& [path, score] : m_shell.scores("mixed.csv").asKeyValueRange()) {
            COMPARE_NEAR(onnx.json["model"][path].toDouble(), score, 0.002);
        }
    }

    void theRateOfFalseFlagsCanBeChosen()
    {
        QCOMPARE(m_shell.run("score model clean --out flags.csv --false-flags 25%").status, 0);
        const QList<QStringList> table = m_shell.table("flags.csv");
        for (const QStringList& row : table.sliced(1)) {
            QCOMPARE(row[2] == "1", row[table[0].indexOf("p_value")].toDouble() <= 0.25);
        }
        COMPARE_NEAR(m_shell.predictedIn("flags.csv").size(), 20, 12);
        VERIFY_HAS(m_shell.run("score model clean --false-flags 0.9").err, "at most a half");
    }

    void aCheckThatCannotBeMadeDoesNotPass()
    {
        for (const QString line : {"drift few --reference ref", "score model few"}) {
            const Outcome outcome = m_shell.run(line + " --fail-on-drift");
            QCOMPARE(outcome.status, 4);
            VERIFY_HAS(outcome.out, "Too few images to tell");
            VERIFY_HAS(outcome.out, "6 distinct images");
        }
    }

    void aBatchThatIsMostlyUnreadableDoesNotPass()
    {
        m_shell.writeMixed("torn", 120, 25);
        for (int i = 0; i < 26; ++i) {
            m_shell.write(QString("torn/bad%1.png").arg(i), "no image");
        }
        const Outcome outcome = m_shell.run("score model torn --fail-on-drift");
        QCOMPARE(outcome.status, 4);
        VERIFY_HAS(outcome.err, "26 of its 51 files");
    }

    void aCameraCanFreezeOnAPictureOfTheReference()
    {
        for (int i = 0; i < 12; ++i) {
            m_shell.write(QString("replay/%1.png").arg(i), m_shell.read("ref/7.png"));
        }
        const Outcome outcome =
            m_shell.run("drift replay --reference ref --project replay.kindred --json");
        QCOMPARE(outcome.json["cause"], "frozen");
        QCOMPARE(outcome.json["flagged"], 12);
        QCOMPARE(m_shell.run("export replay.kindred --out replay.csv").status, 0);
        QCOMPARE(m_shell.predictedIn("replay.csv").size(), 12);
    }

    void copiesWithAFewNewImagesGetAnAnswer()
    {
        m_shell.writeMixed("copies", 0, 126);
        const Outcome outcome = m_shell.run("drift copies --reference ref --fail-on-drift --json");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.json["verdict"], "no_drift");
    }

    void recompressionIsNamed()
    {
        QDir().mkpath(m_shell.path("squeezed"));
        for (int i = 120; i < 160; ++i) {
            QVERIFY(QImage(m_shell.path(QString("clean/%1.png").arg(i)))
                        .save(m_shell.path(QString("squeezed/%1.jpg").arg(i)), "JPEG", 15));
        }
        VERIFY_HAS(m_shell.run("drift squeezed --reference ref").out, "ecompressed");
    }

    void aStuckCameraIsAnAlarm_data()
    {
        QTest::addColumn<bool>("black");
        QTest::addColumn<int>("noise");
        QTest::addColumn<int>("sound");
        QTest::newRow("frozen") << false << 0 << 0;
        QTest::newRow("half-frozen") << false << 0 << 12;
        QTest::newRow("black") << true << 3 << 0;
        QTest::newRow("half-black") << true << 3 << 12;
    }

    void aStuckCameraIsAnAlarm()
    {
        QFETCH(bool, black);
        QFETCH(int, noise);
        QFETCH(int, sound);
        const QString folder = QTest::currentDataTag();
        QImage base(m_shell.path("clean/150.png"));
        if (black) {
            base.fill(Qt::black);
        }
        m_shell.writeMixed(folder, 120, sound);
        writeFrames(folder, base, 12, noise);
        const Outcome outcome = m_shell.run("score model " + folder +
                                            " --fail-on-drift --min-share 0.3 --out stuck.csv");
        QVERIFY2(outcome.status == 3, qPrintable(outcome.out + outcome.err));
        QCOMPARE(m_shell.predictedIn("stuck.csv").filter("stuck").size(), 12);
    }
};

KINDRED_SUITE(FlagsTest)

} // namespace kindred::test

#include "flagstest.moc"
