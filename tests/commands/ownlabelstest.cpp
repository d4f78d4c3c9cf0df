#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QDialog>
#include <QJsonArray>
#include <QTreeWidget>

#include <filesystem>

namespace kindred::test {

/// A person's label stays theirs, and stays with its picture.
class OwnLabelsTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static QString fill(const Shell& shell)
    {
        return shell.copySample("pool", {"Bag", "Coat"}, 12);
    }

    static void open(Desk& desk, const Shell& shell)
    {
        desk.drop(fill(shell));
        VERIFY_OK(desk.workspace().session().setSettings({.encoder = {tinyEncoder()}}));
        VERIFY_OK(desk.workspace().saveAs(shell.path("p.kindred")));
        QVERIFY(desk.waitUntilIdle());
    }

    static void label(Desk& desk, const QString& path, Qt::Key key)
    {
        desk.clickImage(path);
        Desk::press(key);
        QVERIFY(desk.waitUntilIdle());
    }

    static QString labelsIn(const Shell& shell)
    {
        shell.run("export p.kindred --labels labels.csv");
        return QString(shell.read("labels.csv")).section('\n', 1).simplified();
    }

private Q_SLOTS:
    void aCommandLearnsFromThemAndOverrulesOnlyWhenTold()
    {
        const Shell shell;
        Project project = Project::openOrCreate(shell.path("p.kindred")).value();
        const QString pool = fill(shell);
        VERIFY_OK(project.addFolder(pool));
        VERIFY_OK(project.setLabels(
            TaskId::FirstConcept,
            {{ItemId::of(pool + "/Bag/1.png"), {Label::Negative, Origin::Suggested}},
             {ItemId::of(pool + "/Bag/2.png"), {Label::Negative, Origin::Audit}},
             {ItemId::of(pool + "/Bag/5.png"), {Label::Positive}}}));
        shell.write("picks.txt", "Bag/0.png\nBag/1.png\nBag/2.png\n");
        const QString find = "find pool --positives picks.txt --json --project p.kindred ";
        const auto kept = shell.runTiny(find + "--out with.csv");
        QVERIFY(kept.json["warning_codes"].toArray().contains("labels_kept"));
        QCOMPARE(labelsIn(shell),
                 "Bag/0.png,1,import Bag/1.png,0,suggested Bag/2.png,0,audit Bag/5.png,1,browsing");
        // The same labels as a list give the same scores.
        shell.write(
            "all.csv",
            "path,label,source\nBag/0.png,1,import\nBag/1.png,0,suggested\nBag/5.png,1,browsing\n");
        QCOMPARE(shell.runTiny("find pool --positives all.csv --out alone.csv").status, 0);
        QCOMPARE(shell.scores("with.csv"), shell.scores("alone.csv"));

        QCOMPARE(shell.runTiny(find + "--overrule").json["picks"], 4);
        VERIFY_HAS(labelsIn(shell), "Bag/1.png,1,import");
    }

    void anImportOverrulesOnlyWhenTold()
    {
        const Shell shell;
        Desk desk;
        open(desk, shell);
        const QString disputed = shell.path("pool/Bag/1.png");
        label(desk, disputed, Qt::Key_X);
        desk.drop(shell.write("list.txt", "Bag/0.png\nBag/1.png\n"));
        QVERIFY(desk.waitUntilIdle());
        const LabelBook& book = desk.workspace().session().book();
        QCOMPARE(pathsOf(book.picks()), QStringList{shell.path("pool/Bag/0.png")});
        VERIFY_HAS(desk.text("banner"), "contradicts 1 label of yours");
        desk.click("offer");
        QCOMPARE(book.labelOf(ItemId::of(disputed)), Label::Positive);
        desk.gallery().setFocus();
        Desk::press(Qt::Key_Z, kCtrl);
        QCOMPARE(book.labelOf(ItemId::of(disputed)), Label::Negative);
        VERIFY_HAS(shell.run("export p.kindred --labels list.txt").err, "would overwrite");
    }

    void aCommandSetsAsideTheLabelOfAReplacedPicture()
    {
        const Shell shell;
        fill(shell);
        shell.write("picks.txt", "Bag/0.png\nBag/1.png\nBag/2.png\n");
        QCOMPARE(shell.runTiny("find pool --positives picks.txt --project p.kindred").status, 0);
        const QByteArray picture = shell.read("pool/Bag/1.png");
        shell.copySample("spare", {"Sandal"}, 1);
        shell.write("pool/Bag/1.png", shell.read("spare/Sandal/0.png"));
        shell.write("pool/Bag/2.png", shell.read("pool/Bag/2.png"));
        std::filesystem::create_hard_link(shell.path("pool/Bag/0.png").toStdString(),
                                          shell.path("linked").toStdString());

        const auto exported = shell.run("export p.kindred --copy copies --images labelled --json");
        VERIFY_HAS(exported.err, "Another picture has taken the name of 1 labeled image");
        QCOMPARE(exported.json["retrained"], true);
        QCOMPARE(exported.json["copies"], 2);
        QCOMPARE(labelsIn(shell), "Bag/0.png,1,import Bag/2.png,1,import");

        shell.write("pool/found again.png", picture);
        VERIFY_HAS(labelsIn(shell), "found again.png,1,import");
    }

    void theWindowSetsItAsideAndShowsIt()
    {
        const Shell shell;
        Desk desk;
        open(desk, shell);
        const QString reused = shell.path("pool/Bag/1.png");
        label(desk, shell.path("pool/Bag/0.png"), Qt::Key_P);
        label(desk, reused, Qt::Key_P);
        const QByteArray picture = shell.read("pool/Bag/1.png");
        shell.copySample("spare", {"Sandal"}, 1);
        shell.write("pool/Bag/1.png", shell.read("spare/Sandal/0.png"));
        const Workspace& workspace = desk.workspace();
        QTRY_VERIFY(desk.text("banner").contains("taken the name of 1 labeled image"));
        QCOMPARE(workspace.session().book().labelOf(ItemId::of(reused)), Label::None);
        QTRY_COMPARE(workspace.session().runs().shown()->pickCount, 1);
        QString listed;
        Desk::answerDialog(
            [&] { desk.click("offer"); },
            [&](QDialog& dialog) {
                listed = dialog.findChild<QTreeWidget*>("orphans")->topLevelItem(0)->text(2);
                QTest::keyClick(&dialog, Qt::Key_Escape);
            });
        QCOMPARE(listed, reused);

        shell.write("pool/Bag/1.png", picture);
        QTRY_COMPARE(workspace.session().book().labelOf(ItemId::of(reused)), Label::Positive);
        QVERIFY(workspace.session().book().orphans().isEmpty());
    }

    void theRankingOnScreenOutlivesTheWindow()
    {
        const Shell shell;
        Desk desk;
        open(desk, shell);
        label(desk, shell.path("pool/Bag/0.png"), Qt::Key_P);
        Desk::press(Qt::Key_R, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_1, kCtrl);
        label(desk, shell.path("pool/Coat/0.png"), Qt::Key_P);
        const Runs& runs = desk.workspace().session().runs();
        QCOMPARE(runs.shown()->id, 0);
        Desk::press(Qt::Key_Q, kCtrl);
        QVERIFY(!desk.window().isVisible());
        const auto exported = shell.run("export p.kindred --out s.csv --json");
        QCOMPARE(exported.json["run"], 2);
        QCOMPARE(exported.json["retrained"], false);
        COMPARE_NEAR(shell.scores("s.csv")["Coat/1.png"],
                     runs.scoreAt(runs.rankOf(ItemId::of(shell.path("pool/Coat/1.png")))), 1e-6);
    }

    void anExportIsNeverOlderThanThem()
    {
        const Shell shell;
        Desk desk;
        open(desk, shell);
        label(desk, shell.path("pool/Bag/0.png"), Qt::Key_P);
        Desk::press(Qt::Key_L, kCtrl);
        Desk::press(Qt::Key_1, kCtrl);
        label(desk, shell.path("pool/Coat/0.png"), Qt::Key_P);
        QCOMPARE(desk.workspace().session().runs().shown()->pickCount, 1);
        desk.exportTo("Model", shell.path("window"));
        QTRY_VERIFY(shell.read("window/model.json").contains("\"examples\": 2"));

        Desk::press(Qt::Key_1, kCtrl);
        label(desk, shell.path("pool/Coat/1.png"), Qt::Key_P);
        QCOMPARE(shell.run("export p.kindred --model command --json").json["retrained"], true);
        VERIFY_HAS(shell.read("command/model.json"), "\"examples\": 3");
        QCOMPARE(shell.run("export p.kindred --run 1 --model first --json").json["retrained"],
                 false);
        VERIFY_HAS(shell.read("first/model.json"), "\"examples\": 2");
    }

    void closingDuringAnExportAsksFirst()
    {
        const Shell shell;
        Desk desk;
        open(desk, shell);
        label(desk, shell.path("pool/Bag/0.png"), Qt::Key_P);
        // The export queues behind this job.
        std::atomic<bool> held = true;
        desk.workspace().project().jobs().start<void>(
            JobRunner::Lane::Files,
            [&](const Job&) {
                held.wait(true);
                return Result<>();
            },
            [](const Result<>&) {});
        Desk::chooseFile(Qt::Key_E, kCtrl | Qt::ShiftModifier, shell.path("mine.csv"));
        QString taskId;
        Desk::answerDialog([] { Desk::press(Qt::Key_Q, kCtrl); },
                           [&](QDialog& dialog) {
                               taskId = dialog.property("text").toString();
                               QTest::keyClick(&dialog, Qt::Key_Return);
                           });
        held = false;
        held.notify_all();
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(taskId, "An export is under way");
        QVERIFY(desk.window().isVisible());
        VERIFY_HAS(shell.read("mine.csv"), "Bag/0.png,1");
    }
};

KINDRED_SUITE(OwnLabelsTest)

} // namespace kindred::test

#include "ownlabelstest.moc"
