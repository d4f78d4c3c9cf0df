#include "support/clutter.h"
#include "support/shell.h"
#include "support/suite.h"

#include "platform/locations.h"
#include "platform/paths.h"

namespace kindred::test {

/// Small things in Find and Drift, and the outputs that say where they are.
class PatchCommandTest : public QObject {
    Q_OBJECT

    static constexpr auto kFind = "find pool --positives picks ";
    static constexpr auto kDrift = "drift pool --reference trusted ";
    /// In later blocks, a flat background's patches know of the mark too.
    static constexpr auto kEarly = "--set block=2 ";
    static constexpr int kMarked = 8;

    static void writeSets(const Shell& shell, QSize size = {160, 120})
    {
        writeClutter(shell, "picks", 0, 6, true, size);
        writeClutter(shell, "pool/marked", 10, kMarked, true, size);
        writeClutter(shell, "pool/plain", 20, 32, false, size);
        writeClutter(shell, "trusted", 100, 50, false, size);
    }

    /// The marked images come first, and each one's peak lies on its mark.
    static void verifyFound(const Shell& shell, const QString& file)
    {
        for (const auto& row : shell.records(file).first(kMarked)) {
            VERIFY_HAS(row["path"], "marked/");
            COMPARE_NEAR(row["x"].toDouble(), markIn(row["path"]).x(), 0.15);
            COMPARE_NEAR(row["y"].toDouble(), markIn(row["path"]).y(), 0.17);
        }
    }

    static void verifySame(const QMap<QString, double>& scores,
                           const QMap<QString, double>& expected, double tolerance)
    {
        QCOMPARE(scores.keys(), expected.keys());
        for (const auto& [path, score] : expected.asKeyValueRange()) {
            COMPARE_NEAR(scores[path], score, tolerance);
        }
    }

    static QByteArray boxesAround(const QList<int>& numbers, const QPointF& offset = {})
    {
        QJsonArray images;
        QJsonArray annotations;
        for (const int number : numbers) {
            const QPointF middle = markOf(number) + offset;
            images << QJsonObject{{"id", number},
                                  {"file_name", QString("picks/%1.png").arg(number)}};
            annotations << QJsonObject{
                {"image_id", number},
                {"category_id", 1},
                {"bbox", QJsonArray{160 * middle.x() - 12, 120 * middle.y() - 12, 24, 24}}};
        }
        return QJsonDocument(QJsonObject{{"images", images},
                                         {"annotations", annotations},
                                         {"categories",
                                          QJsonArray{QJsonObject{{"id", 1}, {"name", "square"}}}}})
            .toJson();
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase() { writeSets(m_shell); }

    void aSmallThingIsFoundAndItsModelFindsItToo_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QSize>("size");
        QTest::addColumn<QJsonArray>("mapShape");
        QTest::newRow("find") << QString(kFind) + kEarly << QSize(160, 120) << QJsonArray{16, 16};
        QTest::newRow("drift on strips")
            << QString(kDrift) + "--encoder tiny" << QSize(100, 400) << QJsonArray{28, 7};
        QTest::newRow("drift") << kDrift << QSize(160, 120) << QJsonArray{14, 14};
        QTest::newRow("find on tiles")
            << QString(kFind) + kEarly + "--set tiles=2" << QSize(300, 200) << QJsonArray{32, 48};
    }

    void aSmallThingIsFoundAndItsModelFindsItToo()
    {
        QFETCH(const QString, command);
        QFETCH(const QSize, size);
        QFETCH(const QJsonArray, mapShape);
        if (!QStringList{"find", "drift on strips"}.contains(QTest::currentDataTag())) {
            LONG_FORM_ONLY();
        }
        const Shell shell;
        writeSets(shell, size);
        const auto run = shell.run(command + " --out run.csv --model model --json");
        QCOMPARE(run.json["detail"], "patches");
        QCOMPARE(run.err.contains("tiles each"), mapShape[0] != mapShape[1]);
        verifyFound(shell, "run.csv");
        QCOMPARE(QJsonDocument::fromJson(shell.read("model/model.json"))["format_version"], 3);

        const ScopedVariable cache("KINDRED_CACHE", shell.path("other cache"));
        QCOMPARE(shell.run("score model pool --out again.csv").status, 0);
        verifyFound(shell, "again.csv");
        verifySame(shell.scores("again.csv"), shell.scores("run.csv"), 1e-4);

        const auto onnx = shell.readWith("read_maps.py", {"model", "pool"});
        QVERIFY2(onnx.status == 0, qPrintable(onnx.err));
        double gap = 0;
        for (const auto& [path, score] : shell.scores("run.csv").asKeyValueRange()) {
            const QJsonValue result = onnx.json[path];
            gap += std::abs(result["score"].toDouble() - score) /
                   static_cast<double>(onnx.json.size());
            QCOMPARE(result["shape"], mapShape);
            if (path.startsWith("marked")) {
                COMPARE_NEAR(result["x"].toDouble(), markIn(path).x(), 0.17);
                COMPARE_NEAR(result["y"].toDouble(), markIn(path).y(), 0.17);
            }
        }
        qInfo("pipeline.onnx differs by %.5f on average", gap);
        QCOMPARE_LE(gap, 0.02);
    }

    void aCropLeavesPlacesInTermsOfTheWholeImage()
    {
        QCOMPARE(
            m_shell
                .run(QString(kFind) + kEarly + "--crop left=10%,top=8%,bottom=5% --out cropped.csv")
                .status,
            0);
        verifyFound(m_shell, "cropped.csv");
    }

    void wholeKeepsNoPatchesAndAModelCanDoWithoutThem()
    {
        const Shell shell;
        writeSets(shell);
        QCOMPARE(shell
                     .runTiny(QString(kFind) +
                              "--prior 20% --detail whole --out whole.csv --model plain --json")
                     .json["detail"],
                 "whole");
        QVERIFY(!QFile::exists(shell.path("cache/patches")));
        QCOMPARE(shell.records("whole.csv").first()["x"], "");
        QCOMPARE(QJsonDocument::fromJson(shell.read("plain/model.json"))["format_version"], 1);
        VERIFY_HAS(shell.run("score plain pool --maps maps").err, "has not learned from patches");

        QCOMPARE(shell.runTiny(QString(kFind) + "--prior 20% --model model").status, 0);
        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        QCOMPARE(shell.run("score model pool --detail whole --out head.csv").status, 0);
        verifySame(shell.scores("head.csv"), shell.scores("whole.csv"), 1e-4);
    }

    void autoSaysWhyItDidWithoutPatches()
    {
        const Shell shell;
        writeSets(shell, {64, 64});
        QCOMPARE(shell.runTiny(QString(kFind) + "--json").json["detail"], "small_pictures");
        QCOMPARE(shell.runTiny(QString(kFind) + "--detail patches --json").json["detail"],
                 "patches");
        writeSets(shell);
        shell.write("cache/limit", "2000000");
        QCOMPARE(shell.runTiny(QString(kFind) + "--json").json["detail"], "large_pool");
        VERIFY_HAS(shell.runTiny(kFind).out, "too large to keep patches");
    }

    void whatCannotHavePatchesIsRefused()
    {
        for (const auto& [options, cause] : {std::pair{"--detail fine", "auto, whole or patches"},
                                             {"--detail whole --maps maps", "--maps needs patches"},
                                             {"--detail whole --set tiles=2", "does nothing"},
                                             {"--detail patches --method knn", "whole images only"},
                                             {"--detail patches --set tune=1", "frozen encoder"}}) {
            const auto refused = m_shell.runTiny(QString(kFind) + options);
            VERIFY_HAS(refused.err, cause);
            QCOMPARE(refused.status, 2);
        }
    }

    void mapsAndTheReportShowWhere()
    {
        QCOMPARE(m_shell.run(QString(kFind) + kEarly + "--prior 20% --project maps.kindred").status,
                 0);
        // The export embeds again what the cache has lost.
        QDir().mkpath(m_shell.path("empty cache"));
        QFile::link(joinPath(cacheFolder(), "models"), m_shell.path("empty cache/models"));
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("empty cache"));
        QCOMPARE(m_shell.run("export maps.kindred --maps maps --report report.html").status, 0);
        VERIFY_HAS(m_shell.read("report.html"), ">Where<");
        const QList<QStringList> listed = m_shell.table("maps/maps.csv").sliced(1);
        QCOMPARE(listed.size(), kMarked);
        for (const QStringList& row : listed) {
            const QImage map(m_shell.path("maps/" + row[0]));
            const QImage original(row[1]);
            const QPoint mark = QTransform::fromScale(160, 120).map(markIn(row[1])).toPoint();
            const QPoint far(mark.x() < 80 ? 159 : 0, mark.y() < 60 ? 119 : 0);
            QVERIFY(map.pixel(mark) != original.pixel(mark));
            QCOMPARE(map.pixel(far), original.pixel(far));
        }
    }

    void boxesSayWhichPartIsMeantAndStayInTheProject()
    {
        m_shell.write("boxes.json", boxesAround({0, 1, 2, 3}));
        QCOMPARE(
            m_shell
                .run("find pool --set block=2  --positives boxes.json --out boxed.csv --project "
                     "boxes.kindred --json")
                .json["picks"],
            4);
        verifyFound(m_shell, "boxed.csv");
        QCOMPARE(m_shell.run("export boxes.kindred --boxes kept.json").status, 0);
        QCOMPARE(
            m_shell.run("find pool --set block=2  --positives kept.json --out kept.csv").status, 0);
        verifySame(m_shell.scores("kept.csv"), m_shell.scores("boxed.csv"), 1e-6);

        VERIFY_HAS(m_shell.runTiny("find pool --positives boxes.json --crop left=40%").err,
                   "cuts off 1 of the boxes");

        // The same picks, with boxes on their background, no longer point at the marks.
        m_shell.write("beside.json", boxesAround({0, 2, 5}, {0.4, 0}));
        QCOMPARE(m_shell
                     .run("find pool --set block=2  --positives beside.json --detail patches --out "
                          "beside.csv")
                     .status,
                 0);
        QCOMPARE_LT(
            std::ranges::count_if(m_shell.records("beside.csv"),
                                  [](const auto& row) {
                                      const QPointF peak(row["x"].toDouble(), row["y"].toDouble());
                                      return row["path"].startsWith("marked") &&
                                             (peak - markIn(row["path"])).manhattanLength() < 0.15;
                                  }),
            kMarked / 2);
    }
};

KINDRED_SUITE(PatchCommandTest)

} // namespace kindred::test

#include "patchcommandtest.moc"
