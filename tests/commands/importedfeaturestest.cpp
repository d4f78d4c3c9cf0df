#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QComboBox>
#include <QFloat16>

#include <random>

namespace kindred::test {

/// Find and Drift on features from .npy files. The features say what the pixels do not: every
/// fifth image of the pool lies in a cluster of its own.
class ImportedFeaturesTest : public QObject {
    Q_OBJECT

    static constexpr int kImages = 100;
    static constexpr int kSize = 16;

    /// Multiples of 1/64, which every precision holds exactly.
    static std::vector<double> valuesFor(bool withCluster)
    {
        std::mt19937 random(withCluster ? 1 : 2);
        std::normal_distribution noise(0., 0.3);
        std::vector<double> values;
        for (int i = 0; i < kImages * kSize; ++i) {
            const bool inCluster = withCluster && i / kSize % 5 == 0;
            const double middle = (i % kSize < kSize / 2) == inCluster ? 2 : 0;
            values.push_back(std::round(64 * (middle + noise(random))) / 64);
        }
        return values;
    }

    /// As numpy.save writes it.
    template <typename Value = float>
    static QByteArray npy(const std::vector<double>& values, const QString& shape = "(100, 16)",
                          bool byColumn = false)
    {
        const QString header =
            QString("{'descr': '<f%1', 'fortran_order': %2, 'shape': %3, }")
                .arg(QString::number(sizeof(Value)), byColumn ? "True" : "False", shape);
        QByteArray file = QByteArray::fromHex("934e554d505901007600") +
                          header.toLatin1().leftJustified(117) + '\n';
        for (std::size_t i = 0; i < values.size(); ++i) {
            const auto value =
                static_cast<Value>(values[byColumn ? i % kImages * kSize + i / kImages : i]);
            file.append(QByteArrayView(std::as_bytes(std::span(&value, 1))));
        }
        return file;
    }

    static QByteArray listOf(int first, int count = kImages)
    {
        QByteArray list = "path\n";
        for (int i = first; i < first + count; ++i) {
            list += QByteArray::number(i) + ".png\n";
        }
        return list;
    }

    static bool isInCluster(const QString& path)
    {
        return QFileInfo(path).baseName().toInt() % 5 == 0;
    }

    Shell::Outcome find(const QString& more = {}) const
    {
        return m_shell.run("find pool --positives picks.txt --features f.npy " + more);
    }

    Shell m_shell;
    ScopedVariable m_cache{"KINDRED_CACHE", m_shell.path("cache")};

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.writeMixed("pool", 0, kImages);
        m_shell.writeMixed("trusted", 200, kImages);
        m_shell.write("picks.txt", "0.png\n25.png\n50.png\n75.png\n95.png\n");
        m_shell.write("trusted.npy", npy(valuesFor(false)));
        m_shell.write("trusted.csv", listOf(200));
    }

    void init()
    {
        m_shell.write("f.npy", npy(valuesFor(true)));
        m_shell.write("f.csv", listOf(0));
    }

    void findFollowsTheFeaturesInAnyLayout()
    {
        QCOMPARE(find("--out scores.csv --project p.kindred").status, 0);
        const QList<QStringList> rows = m_shell.table("scores.csv");
        QCOMPARE(rows.size(), kImages + 1);
        QVERIFY(std::ranges::all_of(rows.mid(1, 20),
                                    [](const QStringList& row) { return isInCluster(row[0]); }));
        QCOMPARE(m_shell.run("export p.kindred --out again.csv --report r.html").status, 0);
        QCOMPARE(m_shell.read("again.csv"), m_shell.read("scores.csv"));
        VERIFY_HAS(m_shell.run("export p.kindred --model m").err, "features");
        QVERIFY(!QFileInfo::exists(m_shell.path("m")));

        for (const QByteArray& file :
             {npy<qfloat16>(valuesFor(true)), npy<double>(valuesFor(true), "(100, 16)", true)}) {
            m_shell.write("f.npy", file);
            QCOMPARE(find("--out other.csv").status, 0);
            QCOMPARE(m_shell.read("other.csv"), m_shell.read("scores.csv"));
        }
    }

    void driftTakesAFileForEachSet()
    {
        const auto outcome = m_shell.run("drift pool --reference trusted --features f.npy "
                                         "--features trusted.npy --out drift.csv --json");
        QCOMPARE(outcome.json["verdict"], "drift");
        const QStringList flagged = m_shell.predictedIn("drift.csv");
        QCOMPARE(std::ranges::count_if(flagged, isInCluster), 20);
        QCOMPARE_LE(flagged.size(), 26);
    }

    void aReferenceWithoutRowsIsExplained()
    {
        VERIFY_HAS(m_shell.run("drift pool --reference trusted --features f.npy").err,
                   "Add a file of features");
    }

    void featuresThatSayNothingGetNoAuc()
    {
        std::vector<double> values(std::size_t{kImages} * 400);
        std::mt19937 random(2);
        std::ranges::generate(values, [&] { return std::uniform_real_distribution()(random); });
        m_shell.write("f.npy", npy(values, "(100, 400)"));
        const auto outcome = find("--json");
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.json["estimated_auc"].isNull(), qPrintable(outcome.out));
    }

    void anImageWithoutARowIsSkipped()
    {
        std::vector<double> values = valuesFor(true);
        values.resize(99L * kSize);
        m_shell.write("f.npy", npy(values, "(99, 16)"));
        m_shell.write("f.csv", listOf(0, 99));
        const auto outcome = find("--json");
        QCOMPARE(outcome.json["scored"], 99);
        VERIFY_HAS(outcome.err, "99.png");
    }

    void aFaultIsNamed_data()
    {
        QTest::addColumn<QByteArray>("array");
        QTest::addColumn<QByteArray>("list");
        QTest::addColumn<QString>("cause");
        std::vector<double> values = valuesFor(true);
        const QByteArray sound = npy(values);
        QTest::newRow("too few paths") << sound << listOf(0, 99) << "wrong shape, (100, 16)";
        QTest::newRow("one dimension") << npy(values, "(1600,)") << listOf(0) << "shape (1600,)";
        QTest::newRow("three") << npy(values, "(100, 4, 4)") << listOf(0) << "two dimensions";
        QTest::newRow("transposed") << npy(values, "(16, 100)") << listOf(0) << "transposed";
        QTest::newRow("cut") << sound.chopped(4) << listOf(0) << "cut short";
        QTest::newRow("text") << listOf(0) << listOf(0) << "not a NumPy";
        QTest::newRow("integers") << QByteArray(sound).replace("<f4", "<i4") << listOf(0) << "<i4";
        QTest::newRow("huge") << npy(values, "(900000000, 16)") << listOf(0) << "limit";
        QTest::newRow("unknown") << sound << listOf(1) << "\"100.png\", which is an unknown path";
        QTest::newRow("twice") << sound << listOf(0, 99) + "3.png\n" << "has a row already";
        values[7L * kSize + 2] = NAN;
        QTest::newRow("NaN") << npy(values) << listOf(0) << "NaN in row 7";
    }

    void aFaultIsNamed()
    {
        QFETCH(const QByteArray, array);
        QFETCH(const QByteArray, list);
        QFETCH(const QString, cause);
        m_shell.write("f.npy", array);
        m_shell.write("f.csv", list);
        const auto outcome = find("--out never.csv");
        QCOMPARE(outcome.status, 1);
        VERIFY_HAS(outcome.err, cause);
        QVERIFY(!QFileInfo::exists(m_shell.path("never.csv")));
    }

    void optionsOfAnEncoderAreRefused()
    {
        for (const char* option : {"--model m", "--crop top=5%", "--set block=2"}) {
            QCOMPARE(find(option).status, 2);
        }
    }

    void theWindowTakesADroppedFile()
    {
        Desk desk;
        VERIFY_OK(desk.workspace().session().setSettings({.encoder = {tinyEncoder()}}));
        desk.drop(m_shell.path("pool"));
        QVERIFY(desk.waitUntilIdle());
        m_shell.write("f.npy", npy(valuesFor(true), "(50, 32)"));
        desk.drop(m_shell.path("f.npy"));
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("banner"), "wrong shape, (50, 32)");

        desk.drop(m_shell.write("f.npy", npy(valuesFor(true))));
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.find<QComboBox>("encoder").currentText(), "f.npy");
        for (const char* name : {"pool/0.png", "pool/10.png", "pool/15.png"}) {
            desk.clickImage(m_shell.path(name));
            Desk::press(Qt::Key_P);
        }
        Desk::press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desk.waitUntilIdle());
        QVERIFY(std::ranges::all_of(desk.shown().first(17), isInCluster));

        desk.window().open(desk.workspace().project().path());
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_L);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.gallery().images().view(), View::Similar);
        QVERIFY(std::ranges::all_of(desk.shown().first(15), isInCluster));

        // The window follows a file that is written anew, and an image that goes.
        const Runs& runs = desk.workspace().session().runs();
        const FeatureKey before = runs.shown()->featureKey;
        m_shell.write("f.npy", npy(valuesFor(false)));
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
        QVERIFY(runs.shown()->featureKey != before);
        QVERIFY(QFile::remove(m_shell.path("pool/99.png")));
        QTRY_COMPARE_WITH_TIMEOUT(runs.ranked().size(), 99, 20'000);
    }
};

KINDRED_SUITE(ImportedFeaturesTest)

} // namespace kindred::test

#include "importedfeaturestest.moc"
