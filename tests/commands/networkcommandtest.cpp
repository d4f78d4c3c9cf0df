#include "support/shell.h"
#include "support/suite.h"

#include "project/project.h"
#include "project/runformat.h"

#include <QElapsedTimer>
#include <QJsonArray>
#include <QProcess>

#include <csignal>

namespace kindred::test {

/// Training networks, and the papers' tables, from the command line.
class NetworkCommandTest : public QObject {
    Q_OBJECT

    static constexpr auto kFind = "find pool --positives picks --prior 0.33 --encoder none --json ";

    QStringList checkpoints() const
    {
        return QDir(m_shell.path("cache/checkpoints")).entryList({"*.safetensors"});
    }

    int bagsAmongTheFirst(const QString& table, int count) const
    {
        return static_cast<int>(
            std::ranges::count_if(m_shell.table(table).mid(1, count), [](const QStringList& row) {
                return row.first().startsWith("Bag/");
            }));
    }

    Shell m_shell;
    ScopedVariable m_cache{"KINDRED_CACHE", m_shell.path("cache")};

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 60);
        m_shell.copySample("picks", {"Bag"}, 30);
    }

    void theMlpFindsBagsAndItsProjectExports()
    {
        const auto found = m_shell.run(QString(kFind) + "--out mlp.csv --project mlp.kindred");
        QVERIFY2(found.status == 0, qPrintable(found.err));
        QCOMPARE(found.json["encoder"], "none");
        QCOMPARE_GE(bagsAmongTheFirst("mlp.csv", 60), 52);
        QCOMPARE(checkpoints(), QStringList());
        const auto next = Project::openOrCreate(m_shell.path("mlp.kindred"))
                              ->setting(settingFor(TaskId::FirstConcept));
        QCOMPARE(settingsFrom(QJsonDocument::fromJson(*next).object(), Task::Find).encoder.name,
                 "none");
        QCOMPARE(m_shell.run("export mlp.kindred --model mlp --report mlp.html").status, 0);
        QCOMPARE(QJsonDocument::fromJson(m_shell.read("mlp/model.json"))["input_size"], 28);
        QCOMPARE(m_shell.run("score mlp pool --out again.csv").status, 0);
        COMPARE_NEAR(m_shell.scores("again.csv").last(), m_shell.scores("mlp.csv").last(), 1e-4);
    }

    void aKilledRunResumesToTheSameScores()
    {
        LONG_FORM_ONLY();
        const QString line = QString(kFind) + "--set epochs=150 --set batch=90 --out ";
        QElapsedTimer clock;
        clock.start();
        QCOMPARE(m_shell.run(line + "whole.csv").status, 0);
        const std::chrono::milliseconds whole(clock.elapsed());
        QCOMPARE(checkpoints(), QStringList());
        QProcess process;
        process.setWorkingDirectory(m_shell.path());
        process.start(QCoreApplication::applicationDirPath() + "/kindred",
                      QProcess::splitCommand(line + "never.csv"));
        QTest::qWait(whole / 4);
        // Checkpoints come by the clock, so it runs in slices until it has kept one.
        while (checkpoints().isEmpty() && process.state() != QProcess::NotRunning) {
            kill(static_cast<pid_t>(process.processId()), SIGSTOP);
            QTest::qWait(400);
            kill(static_cast<pid_t>(process.processId()), SIGCONT);
            QTest::qWait(whole / 150);
        }
        process.kill();
        process.waitForFinished();
        QVERIFY2(checkpoints().size() == 1, process.readAllStandardError());
        QVERIFY(!QFile::exists(m_shell.path("never.csv")));
        VERIFY_HAS(m_shell.run(line + "resumed.csv").err, "resumed from a checkpoint");
        QCOMPARE(m_shell.read("resumed.csv"), m_shell.read("whole.csv"));
        QCOMPARE(checkpoints(), QStringList());
    }

    void driftTrainsANetworkWithNoMethodNamed()
    {
        m_shell.writeMixed("sound", 0, 120);
        m_shell.writeMixed("batch/day", 120, 60);
        m_shell.writeMixed("batch/night", 180, 40, 0.3);
        const auto drift = m_shell.run("drift batch --reference sound --encoder none --json");
        QCOMPARE(drift.json["method"], "distpu");
        QCOMPARE(drift.json["drift"], true);
        VERIFY_HAS(drift.err, "sketches");
        QMap<QString, int> shifted;
        for (const QJsonValue folder : drift.json["by_folder"].toArray()) {
            shifted[folder["name"].toString()] = folder["shifted"].toInt();
        }
        // The cut follows the estimated share, and those above it are the dark ones.
        COMPARE_NEAR(shifted["night"] + shifted["day"],
                     100 * drift.json["shifted_share"].toDouble(), 3);
        QCOMPARE_GE(shifted["night"], 25);
        QCOMPARE_LE(shifted["day"], 3);
    }

    void wrongChoicesAreNamed()
    {
        for (const auto& [words, cause] : {std::pair{"--method knn", "cannot train a network"},
                                           {"--set network=vgg", "mlp, cnn, resnet50"},
                                           {"--set tune=1", "pretrained encoder"},
                                           {"--set size=4000", "16 to 256"}}) {
            const auto refused = m_shell.run(QString(kFind) + words);
            QCOMPARE(refused.status, 2);
            VERIFY_HAS(refused.err, cause);
        }
        VERIFY_HAS(m_shell.run("find pool --positives picks --set network=cnn").err, "to none");
        VERIFY_HAS(m_shell.runTiny("find pool --positives picks --set tune=3").err,
                   "cannot be tuned");
    }

    void aTableResumesAndStandsBesideThePaper()
    {
        LONG_FORM_ONLY();
        // Small classes stand in for the image set, under its names.
        const ScopedVariable data("KINDRED_TEST_DATA", m_shell.path("data"));
        for (const QString part : {"train", "test"}) {
            m_shell.writeMixed("data/cifar10/" + part + "/cat", 0, part == "test" ? 8 : 60);
            m_shell.writeMixed("data/cifar10/" + part + "/ship", 60, part == "test" ? 8 : 60, 0.2);
        }
        const QString line = "bench cnn-short --set warmup=1 --set batch=4 --json --seeds ";
        const auto first = m_shell.run(line + '1');
        QVERIFY2(first.status == 0, qPrintable(first.err));
        const QJsonValue row = first.json["rows"][0];
        QCOMPARE(row["published"]["accuracy"], 91.88);
        QCOMPARE_GT(row["auc"].toDouble(), 0);
        QCOMPARE(m_shell.run(line + '1').json["rows"][0]["slowest_seconds"],
                 row["slowest_seconds"]);
        QCOMPARE(m_shell.run(line + '2').json["rows"][0]["seeds"], 2);
        QCOMPARE(QDir(m_shell.path("cache/trials")).entryList(QDir::Files).size(), 2);
        VERIFY_HAS(m_shell.run("bench cifar --method spuna").err, "does not run");
    }
};

KINDRED_SUITE(NetworkCommandTest)

} // namespace kindred::test

#include "networkcommandtest.moc"
