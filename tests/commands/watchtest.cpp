#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "project/watchledger.h"
#include "ui/charts/chart.h"

#include <QAbstractButton>
#include <QDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QListWidget>
#include <QProcess>

#include <filesystem>

namespace kindred::test {

/// `kindred watch`, and the same in the window.
class WatchTest : public QObject {
    Q_OBJECT

    static QList<QJsonObject> eventsIn(const QString& lines, const QString& kind)
    {
        QList<QJsonObject> events;
        for (const QString& line : lines.split('\n', Qt::SkipEmptyParts)) {
            if (const QJsonObject event = QJsonDocument::fromJson(line.toUtf8()).object();
                event["event"] == kind) {
                events << event;
            }
        }
        return events;
    }

    static QString commandFor(const QString& folder, const QString& more,
                              const QString& model = "drift")
    {
        return QString("watch %1 %2 --project %2.kindred %3").arg(model, folder, more);
    }

    Shell::Outcome once(const QString& folder, const QString& more = {},
                        const QString& model = "drift") const
    {
        return m_shell.run(commandFor(folder, "--once " + more, model));
    }

    void writeNegatives(const QString& folder, int first, int count) const
    {
        for (const QString& path : imagesIn(m_shell.writeMixed(folder, first, count))) {
            QImage image(path);
            image.invertPixels();
            image.save(path);
        }
    }

    qint64 imagesInRecord(const QString& folder) const
    {
        const auto project = Project::reopen(m_shell.path(folder + ".kindred"));
        return project
                   ? WatchLedger(*project).watches().value_or(QList<Watch>()).value(0).state.images
                   : 0;
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.writeMixed("trusted", 0, 150);
        m_shell.writeMixed("usual", 200, 40);
        QCOMPARE(m_shell
                     .run("drift usual --reference trusted --encoder dinov2-small --set block=1 "
                          "--detail patches --model drift")
                     .status,
                 0);
    }

    void aChangeRaisesOneAlarmAndCanBeAccepted()
    {
        m_shell.writeMixed("line", 300, 60);
        QCOMPARE(once("line").status, 0);
        VERIFY_HAS(m_shell.run(commandFor("line", "--accept")).err, "no change to accept");

        writeNegatives("line/$(touch owned)", 150, 60);
        const auto changed = once("line", R"(--on-alarm "cat >> alarms.json; echo noise")");
        QCOMPARE(changed.status, 3);
        const QList<QJsonObject> alarms = eventsIn(changed.out, "alarm");
        QCOMPARE(alarms.size(), 1);
        COMPARE_NEAR(alarms.first()["began_image"].toInt(), 61, 3);
        QCOMPARE(eventsIn(m_shell.read("alarms.json"), "alarm"), alarms);
        QVERIFY(!changed.out.contains("noise") && !QFile::exists(m_shell.path("owned")));
        QCOMPARE(once("line").status, 3);

        const QByteArray model = m_shell.read("drift/model.safetensors");
        QCOMPARE(m_shell.run(commandFor("line", "--accept")).json["event"], "accepted");
        writeNegatives("line/later", 210, 60);
        const auto accepted = once("line");
        QCOMPARE(accepted.status, 0);
        QCOMPARE_LE(eventsIn(accepted.out, "flag").size(), 8);
        QCOMPARE(m_shell.read("drift/model.safetensors"), model);

        QCOMPARE(m_shell.run(commandFor("line", "--revert")).status, 0);
        writeNegatives("line/last", 270, 30);
        QCOMPARE(eventsIn(once("line").out, "alarm").size(), 1);
    }

    void aDefectIsNotAcceptedWithTheChange()
    {
        writeNegatives("lamp", 150, 40);
        QImage defect(28, 28, QImage::Format_RGB32);
        defect.fill(Qt::red);
        QVERIFY(defect.save(m_shell.path("lamp/defect.png")));
        QCOMPARE(once("lamp").status, 3);
        VERIFY_HAS(m_shell.run(commandFor("lamp", "--accept")).json["message"].toString(),
                   "Left out as odd even among those: 1 image.");
        QVERIFY(defect.save(m_shell.path("lamp/another.png")));
        QCOMPARE(eventsIn(once("lamp").out, "flag").size(), 1);
    }

    void aNameThatIsNotUtf8IsToldOf()
    {
        m_shell.writeMixed("latin", 300, 2);
        std::filesystem::rename(m_shell.path("latin/300.png").toStdString(),
                                m_shell.path("latin/caf").toStdString() + "\xE9.png");
        const auto outcome = once("latin");
        QCOMPARE(eventsIn(outcome.out, "summary").value(0)["images"], 1);
        VERIFY_HAS(outcome.err, "is not UTF-8");
        std::filesystem::remove_all(m_shell.path("latin").toStdString());
    }

    void theScoresAreThoseOfScore()
    {
        m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 12);
        m_shell.write(
            "classes.csv",
            "Bag/0.png,bag\nBag/1.png,bag\nTrouser/0.png,trousers\nTrouser/1.png,trousers\n");
        QCOMPARE(
            m_shell
                .runTiny(
                    "find pool --positives pool/Bag/0.png --positives pool/Bag/1.png --model find")
                .status,
            0);
        QCOMPARE(m_shell.runTiny("sort pool --labels classes.csv --model sort").status, 0);
        for (const QString model : {"find", "sort", "drift"}) {
            QCOMPARE(m_shell.run("score " + model + " pool --out scores.csv").status, 0);
            const auto watched = once("pool", "--out record.csv", model);
            QMap<QString, QMap<QString, QString>> record;
            for (const auto& row : m_shell.records("record.csv")) {
                record[row["path"]] = row;
            }
            QCOMPARE(record.size(), 36);
            for (const auto& row : m_shell.records("scores.csv")) {
                const auto own = record[row["path"]];
                COMPARE_NEAR(own["score"].toDouble(), row["score"].toDouble(), 2e-3);
                COMPARE_NEAR(own["p_value"].toDouble(), row["p_value"].toDouble(), 1e-4);
                QCOMPARE(own["class"], row["class"]);
            }
            QCOMPARE(eventsIn(watched.out, model == "drift" ? "flag" : "hit").size(),
                     m_shell.predictedIn("scores.csv").size());
        }
    }

    void aFrozenCameraAndASilentOneRaiseAlarms()
    {
        for (int frame = 0; frame < 20; ++frame) {
            m_shell.write(QString("stuck/east/%1.png").arg(frame), m_shell.read("usual/200.png"));
        }
        m_shell.writeMixed("stuck/west", 300, 20);
        const QList<QJsonObject> frozen = eventsIn(once("stuck").out, "alarm");
        QCOMPARE(frozen.size(), 1);
        QCOMPARE(frozen.first()["cause"], "frozen");
        QCOMPARE(frozen.first()["began_path"], "east/0.png");

        QTest::qWait(2000);
        QCOMPARE(eventsIn(once("stuck", "--silence 1s").out, "alarm").value(0)["cause"], "silent");
        m_shell.writeMixed("stuck/east", 330, 1);
        const auto back = once("stuck", "--silence 1h");
        QCOMPARE(eventsIn(back.out, "recovered").size(), 2);
        QCOMPARE(back.status, 0);
    }

    void aFileThatIsBeingWrittenWaits()
    {
        const QByteArray bytes = m_shell.read("usual/201.png");
        QFile cut(m_shell.write("slow/cut.png", bytes.first(bytes.size() / 2)));
        QFile open(m_shell.write("slow/open.png", bytes));
        QVERIFY(open.open(QIODevice::Append));
        m_shell.write("slow/next.png.part", bytes);
        const QJsonObject summary = eventsIn(once("slow").out, "summary").value(0);
        QCOMPARE(summary["waiting"], 2);
        QCOMPARE(summary["images"].toInt() + summary["skipped"].toInt(), 0);

        open.close();
        m_shell.write("slow/cut.png", bytes);
        QCOMPARE(eventsIn(once("slow", "--all").out, "summary").value(0)["images"], 2);
    }

    void afterKillsEveryFileIsScoredOnce()
    {
        m_shell.writeMixed("feed", 300, 1);
        for (int round = 0; round < 3; ++round) {
            QProcess process;
            m_shell.launch(process, commandFor("feed", "--all"));
            QTRY_COMPARE_GT(imagesInRecord("feed"), 0);
            const qint64 before = imagesInRecord("feed");
            m_shell.writeMixed(QString("feed/new/%1").arg(round), 150, 200, 0.9 + 0.03 * round);
            QTRY_COMPARE_GT(imagesInRecord("feed"), before);
            VERIFY_HAS(round == 2 ? once("feed").err : "already watching", "already watching");
            process.kill();
            process.waitForFinished();
        }
        once("feed", "--out record.csv");
        QStringList paths;
        for (const auto& row : m_shell.records("record.csv")) {
            paths << m_shell.path("feed/" + row["path"]);
        }
        QStringList files = imagesIn(m_shell.path("feed"));
        paths.sort();
        files.sort();
        QCOMPARE(paths, files);
    }

    void theWindowPlotsAWatchAndShowsTheChange()
    {
        m_shell.writeMixed("belt", 300, 40);
        Desk desk;
        Desk::answerDialog([] { Desk::press(Qt::Key_W, Qt::ControlModifier | Qt::ShiftModifier); },
                           [&](QDialog& dialog) {
                               Desk::typeInto(dialog, "watchModel", m_shell.path("drift"));
                               Desk::typeInto(dialog, "watchFolder", m_shell.path("belt"));
                               QTest::keyClick(&dialog, Qt::Key_Return);
                           });
        QTRY_VERIFY(desk.text("watchState").startsWith("No alarm. 40 images"));

        writeNegatives("belt/negative", 350, 40);
        QTRY_VERIFY(desk.text("watchState").contains(" 80 images"));
        VERIFY_HAS(desk.text("banner"), "Alarm from the watch");
        VERIFY_HAS(desk.text("headline"), "An alarm stands.");
        QCOMPARE(desk.workspace().project().pool().imageCount(), 0);
        COMPARE_NEAR(desk.find<Chart>("evidencePlot").data().lines.first().y.last(), 5.0, 0.5);
        QCOMPARE_GT(desk.find<Chart>("flaggedPlot").data().lines.first().y.last(), 50);
        auto& events = desk.find<QListWidget>("watchEvents");
        QTest::mouseClick(events.viewport(), Qt::LeftButton, {}, QPoint(20, 5));
        QCOMPARE(desk.shown().filter("/negative/").size(), 40);
        QCOMPARE_LE(desk.shown().size(), 45);

        desk.click("acceptChange");
        QTRY_VERIFY(desk.text("watchState").startsWith("No alarm."));
        QCOMPARE(desk.text("banner"), "");
        desk.click("toggleWatch");
        VERIFY_HAS(desk.text("watchState"), "not watching");
    }
};

KINDRED_SUITE(WatchTest)

} // namespace kindred::test

#include "watchtest.moc"
