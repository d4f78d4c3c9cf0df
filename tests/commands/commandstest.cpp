#include "support/shell.h"
#include "support/suite.h"

#include "compute/device.h"
#include "project/project.h"

#include <QProcess>
#include <QRegularExpression>

namespace kindred::test {

/// The commands, as processes with no display.
class CommandsTest : public QObject {
    Q_OBJECT

    using Outcome = Shell::Outcome;

    Shell m_folder;

private Q_SLOTS:
    void initTestCase()
    {
        const QStringList classes{"Bag", "Sneaker", "Trouser"};
        m_folder.copySample("pool", classes, 20);
        m_folder.write("pool/broken.jpg", "no image");
        m_folder.write("junk/broken.jpg", "no image");
        m_folder.write("empty/notes.txt", "");
        m_folder.write("picks.txt", "Bag/0.png\nBag/1.png\nBag/2.png\nBag/3.png\nBag/4.png\n");
        m_folder.write("shuffled.txt",
                       "Bag/3.png\nBag/0.png\nBag/4.png\nBag/2.png\nBag/1.png\nBag/0.png\n");
        QByteArray truth = "path,label\n";
        for (const QString& name : classes) {
            for (int i = 0; i < 20; ++i) {
                truth +=
                    QString("%1/%2.png,%3\n").arg(name).arg(i).arg(name == "Bag" ? 1 : 0).toUtf8();
            }
        }
        m_folder.write("truth.csv", truth);
    }

    void findRanksWithTheRealEncoder()
    {
        const Outcome found =
            m_folder.run("find pool --positives picks.txt --truth truth.csv --prior 33% "
                         "--out scores.csv --project p.kindred --json");
        QVERIFY2(found.status == 0, qPrintable(found.err));
        QCOMPARE(found.json["found"], 61);
        QCOMPARE(found.json["scored"], 60);
        QCOMPARE(found.json["skipped"], 1);
        QCOMPARE(found.json["method"], "distpu");
        QCOMPARE(found.json["encoder"], "dinov2-small");
        QCOMPARE(found.json["prior_high"], 0.33);
        QCOMPARE(found.json["positive_rate"], 20.0 / 60);
        QCOMPARE(found.json["measured"]["images"], 55);
        QCOMPARE_GT(found.json["measured"]["ap"].toDouble(), 0.95);
        VERIFY_HAS(found.err, "broken.jpg: not an image");

        const auto rows = m_folder.table("scores.csv");
        QCOMPARE(rows.size(), 62);
        QCOMPARE(rows.first().first(4), (QStringList{"path", "score", "prediction", "status"}));
        QCOMPARE(rows.last().first(3), (QStringList{"broken.jpg", "", ""}));
        VERIFY_HAS(rows[1][0], "Bag/");
        QVERIFY(std::ranges::is_sorted(rows.sliced(1, 60), std::greater(),
                                       [](const QStringList& row) { return row[1].toDouble(); }));

        QCOMPARE(m_folder
                     .run("find pool --positives picks.txt --method similarity --project p.kindred "
                          "--json")
                     .json["embedded"],
                 0);
        const Project project = Project::open(m_folder.path("p.kindred")).value();
        QCOMPARE(project.labels(TaskId::FirstConcept).value().size(), 5);
        QCOMPARE(project.runs().value().first().settings.method, "similarity");
        QCOMPARE(project.run(1).value().images.size(), 61);
    }

    void exportedLabelsAndScoresReadBack()
    {
        m_folder.write(
            "mixed.csv",
            "path,label,source\nBag/0.png,1,\nBag/1.png,1,suggested\nSneaker/0.png,0,unsure\n");
        m_folder.runTiny(
            "find pool --positives mixed.csv --project e.kindred --concept bags --out first.csv");
        m_folder.runTiny("find pool --positives picks.txt --project e.kindred --concept more");
        const Outcome exported = m_folder.run(
            "export e.kindred --concept BAGS --labels labels.csv --out again.csv --json");
        QVERIFY2(exported.status == 0, qPrintable(exported.err));
        QCOMPARE(exported.json["labels"], 3);
        QCOMPARE(m_folder.table("labels.csv"),
                 (QList<QStringList>{{"path", "label", "source"},
                                     {"Bag/0.png", "1", "import"},
                                     {"Bag/1.png", "1", "suggested"},
                                     {"Sneaker/0.png", "0", "unsure"}}));
        QCOMPARE(m_folder.read("again.csv"), m_folder.read("first.csv"));
        m_folder.runTiny("find pool --positives labels.csv --out back.csv");
        QCOMPARE(m_folder.read("back.csv"), m_folder.read("first.csv"));
        QCOMPARE(m_folder.run("export e.kindred --run 2 --labels labels.csv --json").json["labels"],
                 5);

        for (const auto& [line, status, cause] :
             {std::tuple{"e.kindred", 2, "nothing to write"},
              {"e.kindred --labels e.kindred", 2, "overwrite"},
              {"e.kindred --concept hats --labels x.csv", 1, "bags, more"},
              {"none.kindred --labels x.csv", 1, "none.kindred"},
              {"e.kindred --run 9 --out x.csv", 1, "9"}}) {
            const Outcome refused = m_folder.run(QString("export ") + line);
            QCOMPARE(refused.status, status);
            VERIFY_HAS(refused.err, cause);
        }
        QVERIFY(!QFile::exists(m_folder.path("x.csv")) &&
                !QFile::exists(m_folder.path("none.kindred")));
    }

    void scoresIgnoreTheOrderAndPlaceOfPicks()
    {
        const auto scores = [this](const QString& picks) {
            QFile::remove(m_folder.path("out.csv"));
            m_folder.runTiny("find pool --out out.csv --positives " + picks);
            QStringList lines;
            for (const QStringList& row : m_folder.table("out.csv")) {
                lines << row.first(2).join(',');
            }
            return lines;
        };
        const QStringList first = scores("picks.txt");
        QCOMPARE(first.size(), 62);
        QCOMPARE(scores("shuffled.txt"), first);
        QCOMPARE(scores(m_folder.copySample("outside", {"Bag"}, 5)), first);
        QVERIFY(scores("picks.txt --seed 1") != first);
    }

    void onePickWorksWithAWarning()
    {
        const Outcome found =
            m_folder.runTiny("find pool --positives pool/Bag/0.png --positives junk --json");
        QCOMPARE(found.status, 0);
        QCOMPARE(found.json["prior"], 0.05);
        VERIFY_HAS(found.err, "only 1 pick");
        VERIFY_HAS(found.err, "1 pick could not be used");
    }

    void aCollapseIsReported()
    {
        const Outcome found =
            m_folder.runTiny("find pool --positives picks.txt --prior 0.99 --set recipe=paper "
                             "--set lr=0.1 --set warmup=200 --set epochs=1 --json");
        QCOMPARE(found.json["ending"], "collapsed");
        VERIFY_HAS(found.err, "collapsed");
    }

    void badInputNamesItsCause_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* line, int status, const char* cause) {
            QTest::newRow(line) << line << status << cause;
        };
        add("gone --positives picks.txt", 1, "does not exist");
        add("empty --positives picks.txt", 1, "no image files");
        add("junk --positives pool", 1, "None of the pool's files");
        add("pool --positives junk", 1, "no usable positive");
        add("pool --positives gone.txt", 1, "gone.txt does not exist");
        add("pool --positives pool", 1, "nothing left to find");
        add("pool", 2, "--positives is missing");
        add("pool --positives picks.txt --prior 1.5", 2, "between 0 and 1");
        add("pool --positives picks.txt --fast", 2, "fast");
        add("pool --positives picks.txt --set muu=1", 2, "muu");
        add("pool --positives picks.txt --method magic", 2, "similarity, spuna");
        add("pool --positives picks.txt --seed x", 2, "--seed");
        add("pool --positives picks.txt --project truth.csv", 1, "not a database");
        add("pool --positives picks.txt --project gone/p.kindred", 1, "Cannot write");
        add("pool --positives kept.csv", 2, "overwrite");
        if (!chooseDevice("cuda")) {
            add("pool --positives picks.txt --device cuda", 1, "No CUDA GPU");
        }
    }

    void badInputNamesItsCause()
    {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, cause);
        m_folder.write("kept.csv", "earlier");
        const Outcome outcome = m_folder.runTiny("find " + line + " --json --out kept.csv");
        VERIFY_HAS(outcome.err, cause);
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.out, "");
        QCOMPARE(m_folder.read("kept.csv"), "earlier");
    }

    void embedWritesRowsInPathOrder()
    {
        QCOMPARE(
            m_folder.runTiny("embed pool --set pooling=class --shard 1/2 --json").json["embedded"],
            30);
        QCOMPARE(
            m_folder.runTiny("embed pool --set pooling=class --shard 2/2 --json").json["embedded"],
            30);
        const Outcome all =
            m_folder.runTiny("embed pool --set pooling=class --out features.npy --json");
        QCOMPARE(all.json["embedded"], 0);
        QCOMPARE(all.json["skipped"], 1);
        QCOMPARE(m_folder.table("features.csv").first(4),
                 (QList<QStringList>{{"path"}, {"Bag/0.png"}, {"Bag/1.png"}, {"Bag/10.png"}}));

        QProcess python;
        python.start(qEnvironmentVariable("KINDRED_PYTHON", "python3"),
                     {"-c",
                      "import sys, numpy; x = numpy.load(sys.argv[1]); print(x.shape, x.dtype, "
                      "x.std(0).all())",
                      m_folder.path("features.npy")});
        QCOMPARE(Shell::finish(python).out, "(60, 32) float32 True\n");
        QCOMPARE(m_folder.runTiny("embed pool --shard 3/2").status, 2);
    }

    void autoKeepsToThePrecisionInTheCache()
    {
        if (!hasAvx2()) {
            QSKIP("This CPU has no AVX2.");
        }
        const auto embedded = [&](const QString& options) {
            return m_folder.runTiny("embed pool --device cpu --json --set block=1 " + options)
                .json["embedded"]
                .toInt();
        };
        QCOMPARE(embedded("--set pooling=class --set precision=int16"), 60);
        QCOMPARE(embedded("--set pooling=class"), 0);
        QCOMPARE(embedded("--set pooling=mean --set precision=bf16"), 60);
        QCOMPARE(embedded("--set pooling=mean"), 0);
        QCOMPARE(embedded("--set pooling=mean --set precision=int16"), 60);
    }

    void demoMeasuresTheSample()
    {
        LONG_FORM_ONLY();
        const Outcome demo = m_folder.runTiny("demo --json");
        VERIFY_HAS(demo.err, "A first look at 247 of them");
        QCOMPARE(demo.json["scored"], 2000);
        QCOMPARE(demo.json["measured"]["positives"], 180);
        // Even random features beat chance, which is 0.5.
        QCOMPARE_GT(demo.json["measured"]["auc"].toDouble(), 0.7);
        QCOMPARE(demo.json["drift_part"]["scored"], 450);
        QCOMPARE(demo.json["drift_part"]["measured"]["positives"], 125);
    }

    void theRestExplainsItself()
    {
        VERIFY_HAS(m_folder.run("--help").out, "kindred find");
        VERIFY_HAS(m_folder.run("methods distpu").out, "recipe: one of anchored, paper");
        for (const QString command : {"find", "sort", "drift"}) {
            const QString help = m_folder.run(command + " --help").out;
            const QString all = m_folder.run(command + " --help-all").out;
            QCOMPARE_LE(help.count('\n'), 24);
            for (const auto& option : QRegularExpression("--[a-z-]+").globalMatch(help)) {
                VERIFY_HAS(all, option.captured());
            }
        }
        VERIFY_HAS(m_folder.run("").err, "no display");
        QCOMPARE(m_folder.run("fnid pool").status, 2);
        QCOMPARE(m_folder.run("bench nothing").status, 2);
        const ScopedVariable data("KINDRED_TEST_DATA", m_folder.path("empty"));
        VERIFY_HAS(m_folder.run("bench find").err, "KINDRED_TEST_DATA");
    }
};

KINDRED_SUITE(CommandsTest)

} // namespace kindred::test

#include "commandstest.moc"
