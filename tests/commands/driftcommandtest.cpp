#include "support/shell.h"
#include "support/suite.h"

#include "compute/device.h"
#include "project/reference.h"

#include <QImage>
#include <QJsonArray>

namespace kindred::test {

/// `kindred drift`, as a process.
class DriftCommandTest : public QObject {
    Q_OBJECT

    using Outcome = Shell::Outcome;

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.writeMixed("ref", 0, 120);
        m_shell.writeMixed("pool/day", 120, 80);
        m_shell.writeMixed("pool/night", 200, 40, 0.3);
        m_shell.writeMixed("few", 240, 14);
        m_shell.writeMixed("three", 260, 3);
        m_shell.write("pool/broken.jpg", "no image");
        m_shell.write("junk/broken.jpg", "no image");
        m_shell.write("empty/notes.txt", "");
        QDir().mkpath(m_shell.path("flat"));
        for (int i = 0; i < 30; ++i) {
            QImage image(20 + i, 20, QImage::Format_RGB888);
            image.fill(Qt::gray);
            QVERIFY(image.save(m_shell.path(QString("flat/%1.png").arg(i))));
        }
        for (const QFileInfo& file : QDir(m_shell.path("pool/night")).entryInfoList(QDir::Files)) {
            QFile night(file.filePath());
            QVERIFY(night.open(QIODevice::Append));
            QVERIFY(
                night.setFileTime(QDate(2020, 2, 29).startOfDay(), QFile::FileModificationTime));
        }
    }

    void findsWhatShiftedAndHowWithTheRealEncoder()
    {
        const Outcome drift =
            m_shell.run("drift pool --reference ref --out scores.csv --project p.kindred --json");
        QVERIFY2(drift.status == 0, qPrintable(drift.err));
        QCOMPARE(drift.json["found"], 121);
        QCOMPARE(drift.json["skipped"], 1);
        QCOMPARE(drift.json["method"], "spuna");
        QCOMPARE(drift.json["encoder"], "vit-b16-block6");
        QCOMPARE(drift.json["drift"], true);
        QCOMPARE_LT(drift.json["p_value"].toDouble(), 0.05);
        COMPARE_NEAR(drift.json["shifted_share"].toDouble(), 1.0 / 3, 0.08);
        QCOMPARE(drift.json["stop_reason"], "share");
        QCOMPARE_GT(drift.json["iterations"].toInt(), 3);
        QCOMPARE_GE(m_shell.predictedIn("scores.csv").filter("night/").size(), 36);
        QCOMPARE_LE(m_shell.predictedIn("scores.csv").filter("day/").size(), 8);

        const QStringList words = drift.json["groups"][0]["words"].toVariant().toStringList();
        QVERIFY2(words.contains("darker") && !words.contains("blurrier"),
                 qPrintable(words.join(',')));
        QCOMPARE(drift.json["by_folder"][1]["name"], "night");
        QCOMPARE(drift.json["by_date"][0]["name"], "2020-02-29");
        QCOMPARE(drift.json["by_date"][0]["file_times"], drift.json["by_date"][0]["images"]);
        QCOMPARE(drift.json["by_date"][0]["shifted"], drift.json["by_folder"][1]["shifted"]);

        const Project project = Project::open(m_shell.path("p.kindred")).value();
        QCOMPARE(project.taskId(), TaskId::Drift);
        QCOMPARE(ReferenceFolders::load(project, TaskId::Drift)->own,
                 QStringList{m_shell.path("ref")});
        QCOMPARE(project.run(1).value().history.rounds().size(),
                 drift.json["iterations"].toInt() + 1);
    }

    void theExitStatusFollowsTheShare()
    {
        const QString line = "drift pool --reference ref --json";
        QCOMPARE(m_shell.run(line).status, 0);
        const Outcome failed = m_shell.run(line + " --fail-on-drift --min-share 10%");
        QCOMPARE(failed.status, 3);
        QCOMPARE(failed.json["drift"], true);
        QCOMPARE(m_shell.run(line + " --fail-on-drift --min-share 0,9").status, 0);
    }

    void withoutDriftOnlyOddImagesAreFlagged_data()
    {
        QTest::addColumn<QString>("method");
        for (const char* method : {"spuna", "spuna --set recipe=paper", "distpu", "knn"}) {
            QTest::newRow(method) << method;
        }
    }

    void withoutDriftOnlyOddImagesAreFlagged()
    {
        QFETCH(QString, method);
        const Outcome same = m_shell.runTiny(
            "drift pool/day --reference ref --fail-on-drift --out same.csv --json --method " +
            method);
        QCOMPARE(same.status, 0);
        QCOMPARE(same.json["verdict"], "no_drift");
        QCOMPARE(same.json["shifted_share"], 0);
        QCOMPARE(same.json["ending"], "finished");
        for (const QStringList& row : m_shell.table("same.csv").sliced(1)) {
            QCOMPARE(row[2] == "1", row[5].toDouble() <= 0.02);
        }
    }

    void copiesAreReportedAndChangeNothing()
    {
        const Outcome plain = m_shell.runTiny("drift pool/day --reference ref --json");
        for (const char* copy : {"copies/a", "copies/b", "copies/c"}) {
            m_shell.writeMixed(copy, 120, 80);
        }
        m_shell.writeMixed("copies/known", 0, 50);
        const Outcome copied = m_shell.runTiny("drift copies --reference ref --json");
        QCOMPARE(copied.json["scored"], 290);
        QCOMPARE(copied.json["duplicates"], 160);
        QCOMPARE(copied.json["in_both"], 50);
        QCOMPARE(copied.json["p_value"], plain.json["p_value"]);
        VERIFY_HAS(copied.err, "In both the pool and the reference: 50 files");
    }

    void theExtremesGetTheirAnswers()
    {
        const Outcome same = m_shell.runTiny("drift ref --reference ref --out same.csv --json");
        QCOMPARE(same.json["drift"], false);
        QCOMPARE(same.json["stop_reason"], "identical");
        QCOMPARE(m_shell.table("same.csv").size(), 121);
        QCOMPARE(m_shell.predictedIn("same.csv"), QStringList());

        const Outcome all = m_shell.run("drift pool/night --reference ref --json");
        QCOMPARE_GE(all.json["shifted_share"].toDouble(), 0.95);
        QCOMPARE_GE(all.json["positive_rate"].toDouble(), 0.95);
        QCOMPARE(all.json["ending"], "finished");

        const Outcome few = m_shell.runTiny("drift few --reference ref");
        QCOMPARE(few.status, 0);
        VERIFY_HAS(few.out, "Too few images to tell");
    }

    void aModelKeepsToItsPrecision()
    {
        if (!hasAvx2()) {
            QSKIP("This CPU has no AVX2.");
        }
        const QString train = "drift pool --reference ref --device cpu --json ";
        QCOMPARE(m_shell.runTiny(train + "--model wide --set precision=int16").status, 0);
        const ScopedVariable precision("KINDRED_PRECISION", "int8");
        QCOMPARE(m_shell.runTiny(train + "--model narrow").status, 0);
        for (const auto& [model, own] :
             {std::pair<QString, QString>{"wide", "int16"}, {"narrow", "int8"}}) {
            QCOMPARE(m_shell.run("score " + model + " few --device cpu --report batch.html").status,
                     0);
            VERIFY_HAS(m_shell.read("batch.html"), own + " on ");
        }
        for (const QString mixed :
             {"wide few --set precision=int8", "narrow few --set precision=fp32"}) {
            const Outcome refused = m_shell.run("score --device cpu " + mixed);
            QCOMPARE(refused.status, 2);
            VERIFY_HAS(refused.err, "would look shifted");
        }
    }

    void aListServesAsTheReference()
    {
        QByteArray list = "path;label\r\n";
        for (int i = 0; i < 120; ++i) {
            list += QString("ref/%1.png;shirt\r\n").arg(119 - i).toUtf8();
        }
        m_shell.write("ref.csv", list);
        QCOMPARE(m_shell.runTiny("drift pool --reference ref.csv --out a.csv").status, 0);
        QCOMPARE(m_shell.runTiny("drift pool --reference ref --out b.csv").status, 0);
        QCOMPARE(m_shell.read("a.csv"), m_shell.read("b.csv"));
    }

    void badInputNamesItsCause_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* line, int status, const char* cause) {
            QTest::newRow(line) << line << status << cause;
        };
        add("pool", 2, "--reference is missing");
        add("pool --reference gone", 1, "gone does not exist");
        add("pool --reference empty", 1, "no image files");
        add("pool --reference junk", 1, "The reference is empty");
        add("pool --reference three", 1, "the reference has 3 distinct images");
        add("pool --reference flat", 1, "all look the same");
        add("pool --reference ref --min-share 0.1", 2, "without --fail-on-drift");
        add("pool --reference ref --fail-on-drift --min-share lots", 2, "lots");
        add("pool --reference ref --set k=0", 2, "from 1 to 100");
    }

    void badInputNamesItsCause()
    {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Outcome outcome = m_shell.runTiny("drift " + line + " --json");
        VERIFY_HAS(outcome.err, cause);
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.out, "");
    }
};

KINDRED_SUITE(DriftCommandTest)

} // namespace kindred::test

#include "driftcommandtest.moc"
