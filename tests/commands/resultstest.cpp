#include "support/shell.h"
#include "support/suite.h"

#include "report/imageexport.h"

#include <QJsonArray>

#include <random>

namespace kindred::test {

/// Exported results and reports, as other programs read them.
class ResultsTest : public QObject {
    Q_OBJECT

    using Outcome = Shell::Outcome;

    static constexpr auto kMarkup = "<img src=x onerror=\"alert('1')\"> & <i>é %1 $(touch z)";

    Outcome exportWith(const QString& options) const
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        return m_shell.run("export p.kindred " + options);
    }

    /// Runs the report's command where the report says to, and gives the scores that it writes.
    QByteArray repeat(const Outcome& report, const QString& folder = ".") const
    {
        const QString command = report.json["code"].toString();
        m_shell.start("sh", {"-c", "cd \"$0\"; rm -f scores.csv; " + command, folder});
        return m_shell.read(folder + "/scores.csv");
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 12);
        for (const auto& [from, to] :
             {std::pair<QString, QString>{"Bag/5.png", "Bag/" + QString(kMarkup) + ".png"},
              {"Bag/6.png", "=1, 2.png"},
              {"Bag/7.png", "Bag/0.PNG"},
              {"Bag/8.png", "Bag/0.jpg"},
              {"Bag/9.png", "Bag/0-2.png"}}) {
            QVERIFY(QFile::rename(m_shell.path("pool/" + from), m_shell.path("pool/" + to)));
        }
        m_shell.write("pool/<script>broken.jpg", "no image");
        m_shell.write("picks.csv",
                      "path,label\nBag/0.png,1\nBag/1.png,1\nBag/2.png,1\nSneaker/0.png,0\n");
        QCOMPARE(m_shell
                     .runTiny("find pool --positives picks.csv --prior 1/3 --seed 4 --set block=1 "
                              "--project p.kindred --concept \"<i>bags\"")
                     .status,
                 0);
    }

    void pandasAndNumpyReadEveryFormat()
    {
        QCOMPARE(m_shell.runTiny("embed pool --set block=1 --out embedded.npy").status, 0);
        // Features that the cache has lost are made again.
        QVERIFY(QDir(m_shell.path("cache")).removeRecursively());
        const Outcome exported =
            exportWith("--out scores.csv --labels labels.csv --features features.npy --copy copies "
                       "--fiftyone fiftyone --plots plots --images all --json");
        QVERIFY2(exported.status == 0, qPrintable(exported.err));
        QCOMPARE(exported.json["copies"], 36);
        const Outcome read = m_shell.readWith("read_results.py", {});
        QVERIFY2(read.status == 0, qPrintable(read.err));
        QCOMPARE(read.json["rows"], 37);
        QCOMPARE(read.json["labels"], (QJsonArray{1, 1, 1, 0}));
        QCOMPARE(read.json["features"], (QJsonArray{36, 64}));
        QCOMPARE(read.json["copies"], 36);
        QCOMPARE(read.json["classes"], (QJsonArray{"unwanted", "wanted"}));
        QCOMPARE(read.json["plots"].toObject().keys(),
                 (QStringList{"loss", "rate", "roc", "scores"}));
        QCOMPARE(read.json["plots"]["scores"]["images"], 36);
    }

    void fiftyOneReadsItsDataset()
    {
        LONG_FORM_ONLY();
        QCOMPARE(exportWith("--out scores.csv --fiftyone fiftyone").status, 0);
        const Outcome read = m_shell.readWith("read_fiftyone.py", {});
        QVERIFY2(read.status == 0, qPrintable(read.err));
        QCOMPARE(read.json["classes"], (QJsonArray{"unwanted", "wanted"}));
    }

    void theChosenImagesAreListedAndLinked()
    {
        QCOMPARE(exportWith("--out scores.csv --paths paths.txt --link links").status, 0);
        QStringList predicted;
        for (const QStringList& row : m_shell.table("scores.csv")) {
            if (row[2] == "1") {
                predicted << m_shell.path("pool/" + row[0]);
            }
        }
        QCOMPARE_GE(predicted.size(), 10);
        QCOMPARE(QString(m_shell.read("paths.txt")), predicted.join('\n') + '\n');
        QCOMPARE(m_shell.runTiny("find pool --positives paths.txt --json").json["picks"],
                 predicted.size());
        QStringList targets;
        for (const QFileInfo& link :
             QDir(m_shell.path("links/wanted")).entryInfoList(QDir::Files)) {
            targets << link.symLinkTarget();
        }
        QVERIFY(std::ranges::is_permutation(targets, predicted));

        QCOMPARE(exportWith("--link links --images labelled --json").json["links"], 4);
        QCOMPARE(QDir(m_shell.path("links/wanted")).entryList(QDir::Files).size(), 3);
        QVERIFY(std::ranges::all_of(predicted,
                                    [](const QString& path) { return QFile::exists(path); }));
    }

    void namesNeverCollide()
    {
        const QStringList stems{"a",
                                "A",
                                "a-2",
                                "a-3",
                                "a-2-2",
                                "é",
                                "e\u0301",
                                "a.b",
                                QString(250, 'x'),
                                QString(251, 'x')};
        std::mt19937 random(5);
        for (int trial = 0; trial < 200; ++trial) {
            QStringList paths;
            for (int i = 0; i < 12; ++i) {
                paths << QString("/%1/%2.%3")
                             .arg(i)
                             .arg(stems[random() % stems.size()],
                                  random() % 2 == 0 ? "png" : "JPG");
            }
            const QStringList names = distinctNames(paths);
            QSet<QString> seen;
            for (int i = 0; i < paths.size(); ++i) {
                seen << names[i].chopped(4).normalized(QString::NormalizationForm_D).toLower();
                QVERIFY(names[i].endsWith(paths[i].last(4)) && names[i].toUtf8().size() <= 255);
            }
            QCOMPARE(seen.size(), paths.size());
        }
        QCOMPARE(distinctNames({"/x/a.png", "/y/a.png", "/z/a-2.png"}),
                 (QStringList{"a.png", "a-3.png", "a-2.png"}));
    }

    void nothingElseIsOverwritten()
    {
        m_shell.write("mine.csv", "path\nBag/0.png\n");
        QCOMPARE(exportWith("--plots drawn --copy copies").status, 0);
        for (const auto& [line, cause] : {std::pair{"--copy pool/more", "lies in the pool"},
                                          {"--copy drawn", "not an earlier export"},
                                          {"--report pool/Bag/1.png", "overwrite"},
                                          {"--features mine.npy", "mine.csv"},
                                          {"--features x.npy --out x.csv", "overwrite"},
                                          {"--copy x --link x", "overwrite"},
                                          {"--copy x --link x/y", "inside another"},
                                          {"--paths x --images some", "some"},
                                          {"--out x.csv --images all", "no effect"},
                                          {"--out x.csv --note n", "no effect"}}) {
            const Outcome refused = exportWith(line);
            QCOMPARE_GT(refused.status, 0);
            VERIFY_HAS(refused.err, cause);
        }
        QCOMPARE(QDir(m_shell.path()).entryList({"x*"}), QStringList());

        const QByteArray earlier = m_shell.read("copies/files.csv");
        QVERIFY(QFile::rename(m_shell.path("pool/Trouser/3.png"), m_shell.path("away.png")));
        VERIFY_HAS(exportWith("--copy copies --images all").err, "Trouser/3.png");
        QVERIFY(QFile::rename(m_shell.path("away.png"), m_shell.path("pool/Trouser/3.png")));
        QCOMPARE(m_shell.read("copies/files.csv"), earlier);
    }

    void copiesThatBecameExamplesAreKept()
    {
        QCOMPARE(exportWith("--copy first").status, 0);
        m_shell.runTiny("find pool --positives first/wanted --project two.kindred --concept a");
        m_shell.runTiny("find pool --positives picks.csv --project two.kindred --concept b");
        VERIFY_HAS(m_shell.run("export two.kindred --copy first").err, "one of your examples");
    }

    void aLaterReportKnowsThePoolAndTheTruth()
    {
        m_shell.copySample("deep/2024", {"Bag", "Sneaker"}, 8);
        m_shell.write("deep.txt", "2024/Bag/0.png\n2024/Bag/1.png\n");
        m_shell.write("truth.csv", "path,label\n2024/Bag/5.png,1\n2024/Sneaker/5.png,0\n");
        m_shell.runTiny("find deep --positives deep.txt --truth truth.csv --project deep.kindred "
                        "--out scores.csv");
        QCOMPARE(m_shell.run("export deep.kindred --report r.html").status, 0);
        const Outcome report = m_shell.readWith("read_report.py", {"r.html"});
        VERIFY_HAS(report.json["p"].toString(), "Measured on 2 other images");
        QCOMPARE(repeat(report), m_shell.read("scores.csv"));
    }

    void theReportKeepsNamesAsTextAndRepeatsTheRun()
    {
        QCOMPARE(
            m_shell
                .start("sh",
                       {"-c",
                        R"(kindred export p.kindred --out scores.csv --report r.html --note "$0")",
                        kMarkup})
                .status,
            0);
        const Outcome report = m_shell.readWith("read_report.py", {"r.html"});
        QVERIFY2(report.status == 0, qPrintable(report.err));
        VERIFY_HAS(report.json["h1"].toString(),
                   "the 36 images in “pool” are like the 3 examples of “<i>bags”");
        VERIFY_HAS(report.json["blockquote"].toString(), kMarkup);
        VERIFY_HAS(report.json["bdi"].toString(), kMarkup);
        VERIFY_HAS(report.json["td"].toString(), "<script>broken.jpg");
        VERIFY_HAS(report.json["h2"].toString(), "borderline");
        const QStringList sources = report.json["sources"].toVariant().toStringList();
        QCOMPARE(sources.count("data:image/svg+xml"), 4);
        QCOMPARE_GE(sources.count("data:image/png"), 24);
        QCOMPARE(repeat(report), m_shell.read("scores.csv"));
    }

    void driftAndSavedModelsHaveReportsToo()
    {
        m_shell.writeMixed("ref", 0, 80);
        m_shell.writeMixed("it's $new/day", 80, 60);
        m_shell.writeMixed("it's $new/night", 140, 30, 0.3);
        const Outcome drift = m_shell.run("drift \"it's $new\" --reference ref --out "
                                          "scores.csv --report r.html --model m --json");
        Outcome report = m_shell.readWith("read_report.py", {"r.html"});
        const auto percent = [&](const char* key) {
            return qRound(100 * drift.json[key].toDouble());
        };
        VERIFY_HAS(report.json["p"].toString(),
                   QString("about %1% of them have shifted, likely between %2% and %3%")
                       .arg(percent("shifted_share"))
                       .arg(percent("shifted_share_low"))
                       .arg(percent("shifted_share_high")));
        VERIFY_HAS(report.json["h2"].toString(),
                   drift.json["groups"][0]["words"][0].toString("no word"));
        VERIFY_HAS(report.json["td"].toString(), "night");
        QCOMPARE(repeat(report), m_shell.read("scores.csv"));

        QCOMPARE(m_shell.run("score m \"it's $new/day\" --project nightly.kindred").status, 0);
        QCOMPARE(m_shell
                     .run("score m \"it's $new/night\" --project nightly.kindred --out scores.csv "
                          "--report r.html")
                     .status,
                 0);
        report = m_shell.readWith("read_report.py", {"r.html"});
        VERIFY_HAS(m_shell.read("r.html"), "First put a copy of “m” there");
        QVERIFY(QFile::link(m_shell.path("m"), m_shell.path("it's $new/m")));
        QCOMPARE(repeat(report, "it's $new"), m_shell.read("scores.csv"));
        QCOMPARE(m_shell.run("export nightly.kindred --plots nightly --features night.npy").status,
                 0);
        const auto batches = m_shell.table("nightly/batches.csv");
        QCOMPARE(batches.value(1).first(2) + batches.value(2).first(2),
                 (QStringList{"no drift", "day", "drift", "night"}));
        VERIFY_HAS(m_shell.run("export nightly.kindred --model twice").err, "trained nothing");
    }
};

KINDRED_SUITE(ResultsTest)

} // namespace kindred::test

#include "resultstest.moc"
