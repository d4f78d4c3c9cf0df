#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QProcess>

#include <csignal>

namespace kindred::test {

/// Several processes on one project and cache, and the ways to stop one.
class SharingTest : public QObject {
    Q_OBJECT

    static constexpr auto kFind = "find pool --positives pool/Bag/0.png ";

    static bool embeds(const Shell& shell)
    {
        return QTest::qWaitFor([&] { return QFile::exists(shell.path("cache/features")); });
    }

private Q_SLOTS:
    void processesShareAProjectAndACache()
    {
        const Shell shell;
        shell.copySample("pool", {"Bag", "Coat"}, 60);
        std::array<QProcess, 4> processes;
        int number = 0;
        for (QProcess& process : processes) {
            shell.launch(
                process,
                kFind + QString("--encoder tiny --project p.kindred --out %1.csv").arg(number++));
        }
        for (QProcess& process : processes) {
            const auto outcome = Shell::finish(process);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        }
        QCOMPARE(shell.runTiny(kFind + QString("--out alone.csv --json")).json["embedded"], 0);
        const Project project = Project::open(shell.path("p.kindred")).value();
        QCOMPARE(project.runs()->size(), 4);
        for (int i = 0; i < 4; ++i) {
            QCOMPARE(shell.read(QString("%1.csv").arg(i)), shell.read("alone.csv"));
            QCOMPARE(project.run(i + 1)->logits, project.run(1)->logits);
        }

        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        Desk desk;
        desk.drop(project.path());
        QVERIFY(desk.waitUntilIdle());
        shell.launch(processes[0],
                     "find pool --positives pool/Coat/59.png --encoder tiny --project p.kindred");
        shell.launch(processes[1], "cache --unused-for 0");
        Desk::press(Qt::Key_1, Qt::ControlModifier);
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(shell.path("pool/Bag/1.png"));
        for (int i = 0; i < 20; ++i) {
            Desk::press(Qt::Key_P);
            QTest::qWait(40);
        }
        const qsizetype own = desk.workspace().session().book().picks().count();
        QCOMPARE(Shell::finish(processes[1]).status, 0);
        const auto beside = Shell::finish(processes[0]);
        QVERIFY2(beside.status == 0, qPrintable(beside.err));
        QTRY_COMPARE(desk.workspace().session().runs().history().size(), 5);
        QCOMPARE_GE(own, 21);
        QVERIFY(desk.workspace().session().book().picks().contains(
            ItemId::of(shell.path("pool/Coat/59.png"))));
        QVERIFY(project.labels(TaskId::FirstConcept).value() ==
                desk.workspace().session().book().marks());
        QCOMPARE(desk.text("banner"), "");
    }

    void ctrlCStopsACommandAndTheWindow()
    {
        const Shell shell;
        shell.copySample("pool", {"Bag", "Coat", "Dress", "Sandal"}, 200);
        QProcess process;
        shell.launch(process, kFind + QString("--encoder tiny --project p.kindred --out s.csv"));
        QVERIFY(embeds(shell));
        kill(process.processId(), SIGINT);
        const auto outcome = Shell::finish(process);
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.err, "kindred: Stopped.\n");
        QVERIFY(!QFile::exists(shell.path("s.csv")));
        QCOMPARE_LT(shell.runTiny(kFind + QString("--project p.kindred --json"))
                        .json["embedded"]
                        .toInt(800),
                    800);

        QDir(shell.path("cache")).removeRecursively();
        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        QProcess window;
        window.start(QCoreApplication::applicationDirPath() + "/kindred",
                     {shell.path("p.kindred")});
        QVERIFY(embeds(shell));
        kill(window.processId(), SIGINT);
        QCOMPARE(Shell::finish(window).status, 0);
        VERIFY_OK(Project::open(shell.path("p.kindred")));
    }

    void closingTheWindowDuringARunLosesNothing()
    {
        const Shell shell;
        const QString pool = shell.copySample("pool", {"Bag", "Coat"}, 100);
        QString path;
        {
            Desk desk;
            desk.drop(pool);
            VERIFY_OK(desk.workspace().session().setSettings(
                {.options = {{"epochs", "1000"}}, .encoder = {"none"}}));
            QVERIFY(desk.waitUntilIdle());
            desk.clickImage(pool + "/Bag/0.png");
            Desk::press(Qt::Key_P);
            Desk::press(Qt::Key_R, Qt::ControlModifier);
            QTRY_VERIFY(desk.workspace().session().runs().latest() != nullptr);
            Desk::press(Qt::Key_P);
            QVERIFY(desk.workspace().session().runs().running());
            path = desk.workspace().project().path();
            Desk::press(Qt::Key_Q, Qt::ControlModifier);
            QVERIFY(!desk.window().isVisible());
        }
        const Project project = Project::open(path).value();
        QCOMPARE_GE(project.labels(TaskId::FirstConcept)->size(), 2);
        QVERIFY(project.runs()->isEmpty());
    }
};

KINDRED_SUITE(SharingTest)

} // namespace kindred::test

#include "sharingtest.moc"
