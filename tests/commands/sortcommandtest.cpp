#include "support/clutter.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>

namespace kindred::test {

/// `kindred sort`, with its lists, projects and models.
class SortCommandTest : public QObject {
    Q_OBJECT

    static QByteArray listOf(const QStringList& classes)
    {
        QByteArray list = "path,species\n";
        for (const QString& name : classes) {
            for (int i = 0; i < 4; ++i) {
                list += QString("%1/%2.png,%1\n").arg(name).arg(i).toUtf8();
            }
        }
        return list;
    }

    QMap<QString, QString> classesIn(const QString& file) const
    {
        QMap<QString, QString> classes;
        for (const auto& record : m_shell.records(file)) {
            classes[record["path"]] = record["class"];
        }
        return classes;
    }

    /// Runs the model in Kindred and in onnxruntime on the images of a folder.
    void verifyGraph(const QString& model, const QString& folder, double tolerance) const
    {
        QCOMPARE(m_shell.run(QString("score %1 %2 --out graph.csv").arg(model, folder)).status, 0);
        const auto onnx = m_shell.readWith("run_sort.py", {model, folder});
        QVERIFY2(onnx.status == 0, qPrintable(onnx.err));
        double gap = 0;
        double count = 0;
        for (const auto& record : m_shell.records("graph.csv")) {
            const QJsonObject scores = onnx.json[record["path"]].toObject();
            for (const QString& name : scores.keys()) {
                gap += std::abs(scores[name].toDouble() - record["score_" + name].toDouble());
                ++count;
            }
        }
        QCOMPARE_LE(gap / count, tolerance);
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 12);
        m_shell.write("classes.csv", listOf({"Bag", "Trouser"}));
    }

    void eachImageGetsAClassOrNone()
    {
        const auto run = m_shell.run("sort pool --labels classes.csv --truth pool --out sorted.csv "
                                     "--report sorted.html --json");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const auto classes = classesIn("sorted.csv");
        QCOMPARE(classes.size(), 36);
        const auto right = std::ranges::count_if(classes.keys(), [&](const QString& path) {
            return classes[path] == path.section('/', 0, 0).remove("Sneaker");
        });
        QCOMPARE_GE(right, 33);
        QCOMPARE(run.json["none"], classes.keys("").size());
        for (const QJsonValue one : run.json["classes"].toArray()) {
            QCOMPARE(one["count"], classes.keys(one["name"].toString()).size());
            QVERIFY(one["count_low"].toInt() <= 12 && one["count_high"].toInt() >= 12);
        }
        QCOMPARE(run.json["measured"]["images"], 28);
        QCOMPARE_GE(run.json["measured"]["macro_f1"].toDouble(), 0.85);

        const auto report = m_shell.readWith("read_report.py", {"sorted.html"});
        QCOMPARE(m_shell.start("sh", {"-c", report.json["code"].toString()}).status, 0);
        QCOMPARE(m_shell.read("scores.csv"), m_shell.read("sorted.csv"));
    }

    void listsAsPeopleSaveThemAndClassFoldersAgree()
    {
        QCOMPARE(m_shell.runTiny("sort pool --labels classes.csv --out plain.csv").status, 0);
        m_shell.copySample("examples", {"Bag", "Trouser"}, 4);
        const QByteArray list = m_shell.read("classes.csv");
        m_shell.write("excel.csv", "\xEF\xBB\xBFSurvey 2026;\r\n\r\n" +
                                       QByteArray(list).replace(",", "; ").replace("\n", "\r\n") +
                                       "Sneaker/0.png;\r\n");
        m_shell.write("bare.txt",
                      list.mid(list.indexOf('\n') + 1).replace("3.png,Bag", "3.png,bag"));
        for (const QString labels : {"excel.csv", "bare.txt", "examples"}) {
            const auto run = m_shell.runTiny("sort pool --out other.csv --labels " + labels);
            QVERIFY2(run.status == 0, qPrintable(run.err));
            QCOMPARE(m_shell.scores("other.csv"), m_shell.scores("plain.csv"));
        }
    }

    void badLabelsAreRefusedWithTheirCause()
    {
        for (const auto& [list, cause] :
             {std::pair<QByteArray, QString>{"Bag/0.png,a\nBag/0.png,b\n", "--overlap"},
              {"Bag/0.png,a\nBag/0.png,none\n", "and that it is not"},
              {"Bag/0.png\nBag/1.png\n", "one of class names"},
              {"Bag/0.png,none\n", "No class has an example"},
              {"Bag/0.png,Caf\xE9\n", "not in UTF-8"},
              {"Bag/0.png," + QByteArray(101, 'a'), "over 100 characters"}}) {
            m_shell.write("bad.csv", list);
            const auto refused = m_shell.runTiny("sort pool --labels bad.csv --out never.csv");
            VERIFY_HAS(refused.err, cause);
            QVERIFY(refused.status != 0 && !QFile::exists(m_shell.path("never.csv")));
        }
    }

    void aClassesNameStaysText()
    {
        m_shell.write("odd.csv", m_shell.read("classes.csv")
                                     .replace(",Bag", ",=<i>x</i>")
                                     .replace(",Trouser", ",../up"));
        QCOMPARE(m_shell
                     .runTiny("sort pool --labels odd.csv --project odd.kindred --out "
                              "odd-scores.csv --report odd.html")
                     .status,
                 0);
        QCOMPARE(classesIn("odd-scores.csv")["Bag/0.png"], "'=<i>x</i>");
        VERIFY_HAS(m_shell.readWith("read_report.py", {"odd.html"}).json["td"].toString(),
                   "=<i>x</i>");
        QCOMPARE(m_shell.run("export odd.kindred --link odd --labels odd-labels.csv").status, 0);
        QVERIFY(QFile::exists(m_shell.path("odd/%2E.%2Fup")) && !QFile::exists(m_shell.path("up")));
        QCOMPARE(m_shell.runTiny("sort pool --labels odd-labels.csv --out odd-again.csv").status,
                 0);
        QCOMPARE(m_shell.read("odd-again.csv"), m_shell.read("odd-scores.csv"));
    }

    void aProjectsConceptBecomesAClassWithItsLabels()
    {
        m_shell.write("bags.txt", "Bag/5.png\nBag/6.png\n");
        QCOMPARE(
            m_shell.runTiny("find pool --positives bags.txt --concept Bag --project all.kindred")
                .status,
            0);
        const auto run = m_shell.runTiny(
            "sort pool --labels classes.csv --project all.kindred --out kept.csv --json");
        QCOMPARE(run.json["classes"][0]["picks"], 6);
        QCOMPARE(m_shell.run("export all.kindred --sort --out exported.csv").status, 0);
        QCOMPARE(m_shell.read("exported.csv"), m_shell.read("kept.csv"));
        QCOMPARE(m_shell.runTiny("sort pool --project all.kindred --out again.csv").status, 0);
        QCOMPARE(m_shell.read("again.csv"), m_shell.read("kept.csv"));
    }

    void noneInALaterListCoversTheProjectsClasses()
    {
        QCOMPARE(m_shell.run("sort pool --labels classes.csv --project later.kindred").status, 0);
        m_shell.write("later.csv", "path,species\nBag/9.png,none\n");
        QCOMPARE(
            m_shell
                .run("sort pool --labels later.csv --project later.kindred --out later-scores.csv")
                .status,
            0);
        QCOMPARE(classesIn("later-scores.csv")["Bag/9.png"], "");
        QCOMPARE(classesIn("later-scores.csv")["Bag/0.png"], "Bag");
    }

    void overlappingClassesShareAnImage()
    {
        m_shell.write("both.csv",
                      m_shell.read("classes.csv") +
                          "Bag/0.png,dark\nTrouser/0.png,dark\nSneaker/0.png,\"dark;Bag\"\n");
        QCOMPARE(
            m_shell.runTiny("sort pool --labels both.csv --overlap --out both-scores.csv").status,
            0);
        QVERIFY(classesIn("both-scores.csv")["Sneaker/0.png"].startsWith("Bag;dark"));
    }

    void oneModelHasAllClasses()
    {
        QCOMPARE(m_shell
                     .runTiny("sort pool --labels classes.csv --set precision=fp32 --out run.csv "
                              "--model model")
                     .status,
                 0);
        const auto scored = m_shell.run("score model pool --out again.csv --json");
        QCOMPARE(scored.json["task"], "sort");
        const auto again = m_shell.scores("again.csv");
        for (const auto& [path, score] : m_shell.scores("run.csv").asKeyValueRange()) {
            COMPARE_NEAR(again.value(path, -1), score, 1e-3);
        }
        verifyGraph("model", "pool", 0.02);
        VERIFY_HAS(m_shell.run("score model pool --fail-on-drift").err, "is a Sort model");
    }

    void aSmallThingIsSortedByItsPatches()
    {
        writeClutter(m_shell, "scenes/marked", 0, 12, true);
        writeClutter(m_shell, "scenes/plain", 20, 36, false);
        m_shell.write("marks.csv", listOf({"marked"}) + "plain/20.png,other\n");
        const auto run = m_shell.run("sort scenes --labels marks.csv --set block=2 --out "
                                     "marks-scores.csv --model marks --json");
        QCOMPARE(run.json["detail"], "patches");
        VERIFY_HAS(run.err, "fewer than three");
        const QStringList marked = classesIn("marks-scores.csv").keys("marked");
        QCOMPARE_GE(marked.filter("marked/").size(), 11);
        QCOMPARE_LE(marked.filter("plain/").size(), 2);
        verifyGraph("marks", "scenes", 0.03);
    }

    void aModelOfFormatFourScoresAsItDid()
    {
        const QString fixture = sourcePath("tests/fixtures/sort-4");
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        QCOMPARE(
            m_shell.run(QString("score %1/model %1/../images/batch --out now.csv").arg(fixture))
                .status,
            0);
        QFile::copy(fixture + "/scores.csv", m_shell.path("then.csv"));
        QCOMPARE(classesIn("now.csv"), classesIn("then.csv"));

        QFile::copy(fixture + "/project.kindred", m_shell.path("then.kindred"));
        QCOMPARE(m_shell.run("export then.kindred --run 1 --out kept-then.csv").status, 0);
        QCOMPARE(classesIn("kept-then.csv"), classesIn("then.csv"));
    }
};

KINDRED_SUITE(SortCommandTest)

} // namespace kindred::test

#include "sortcommandtest.moc"
