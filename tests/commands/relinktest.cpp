#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "project/reference.h"
#include "project/relink.h"

#include <QDialog>
#include <QTreeWidget>

namespace kindred::test {

/// Projects whose images have moved.
class RelinkTest : public QObject {
    Q_OBJECT

    static void move(const Scratch& folder, const QString& from, const QString& to)
    {
        QDir().mkpath(QFileInfo(folder.path(to)).path());
        QVERIFY(QDir().rename(folder.path(from), folder.path(to)));
    }

    static QStringList labeled(const Scratch& folder, const Project& project)
    {
        QStringList paths = pathsOf(project.labels(TaskId::FirstConcept).value().keys());
        paths.replaceInStrings(folder.path() + '/', "").sort();
        return paths;
    }

private Q_SLOTS:
    void oneCommandTakesEverythingAlong()
    {
        const Shell shell;
        shell.writeMixed("old/pool", 0, 50);
        shell.writeMixed("old/trusted", 50, 50);
        shell.writeMixed("old/picks", 100, 2);
        shell.write("old/truth.csv", "path,label\n1.png,1\n2.png,0\n");
        QCOMPARE(shell.runTiny("drift old/pool --reference old/trusted --project p.kindred").status,
                 0);
        QCOMPARE(shell
                     .runTiny("find old/pool --positives old/picks --positives old/pool/3.png "
                              "--truth old/truth.csv --project p.kindred --out before.csv")
                     .status,
                 0);
        move(shell, "old", "disk/new");
        move(shell, "disk/new/pool", "disk/new/renamed");
        QCOMPARE(shell.run("export p.kindred --out missing.csv").status, 0);

        const QByteArray untouched = shell.read("p.kindred");
        QCOMPARE(shell.run("relink p.kindred disk/new/renamed").status, 2);
        VERIFY_HAS(shell.run("relink p.kindred disk --from pool").err, "holds none of the images");
        shell.writeMixed("darker", 0, 50, 0.5);
        VERIFY_HAS(shell.run("relink p.kindred darker --from old/pool/").err, "other pictures");
        QCOMPARE(shell.read("p.kindred"), untouched);

        QCOMPARE(shell.run("relink p.kindred disk/new/renamed --from pool --json").json["to"],
                 shell.path("disk/new/renamed"));
        const Project project = Project::open(shell.path("p.kindred")).value();
        QCOMPARE(project.folders().value(),
                 (QStringList{shell.path("disk/new/renamed"), shell.path("disk/new/trusted")}));
        QCOMPARE(ReferenceFolders::load(project, TaskId::Drift)->own,
                 QStringList{shell.path("disk/new/trusted")});
        QCOMPARE(labeled(shell, project),
                 (QStringList{"disk/new/picks/100.png", "disk/new/picks/101.png",
                              "disk/new/renamed/3.png"}));
        QCOMPARE(shell.run("export p.kindred --out after.csv --report r.html").status, 0);
        QCOMPARE(shell.read("after.csv"), shell.read("before.csv"));
        QVERIFY(!shell.read("r.html").contains("No longer readable") &&
                !shell.read("r.html").contains("/old/"));
        QCOMPARE(shell.runTiny("embed disk/new --json").json["embedded"], 0);
    }

    void aProjectThatMovesWithItsFoldersFollowsThem()
    {
        const Shell shell;
        shell.writeMixed("old/images/pool", 0, 20);
        shell.writeMixed("old/picks", 100, 2);
        QDir().mkpath(shell.path("old/work"));
        QCOMPARE(shell
                     .runTiny("find old/images/pool --positives old/picks --out before.csv "
                              "--project old/work/p.kindred")
                     .status,
                 0);
        move(shell, "old", "disk/new");
        const QByteArray untouched = shell.read("disk/new/work/p.kindred");
        QCOMPARE(shell.run("export disk/new/work/p.kindred --out after.csv --link hits").status, 0);
        QCOMPARE(shell.read("after.csv"), shell.read("before.csv"));
        VERIFY_HAS(shell.read("hits/files.csv"), "disk/new/images/pool/");
        QCOMPARE(shell.read("disk/new/work/p.kindred"), untouched);

        const Project project = Project::open(shell.path("disk/new/work/p.kindred")).value();
        QCOMPARE(project.folders().value(), QStringList{shell.path("disk/new/images/pool")});
        QCOMPARE(labeled(shell, project),
                 (QStringList{"disk/new/picks/100.png", "disk/new/picks/101.png"}));

        // Another folder that merely lies in the same place beside it is not taken.
        move(shell, "disk/new/work", "elsewhere/work");
        move(shell, "disk", "unplugged");
        shell.writeMixed("elsewhere/images/pool", 0, 20, 0.5);
        QCOMPARE(Project::open(shell.path("elsewhere/work/p.kindred"))->folders().value(),
                 QStringList{shell.path("disk/new/images/pool")});
    }

    void aCopyFollowsItsOwnFoldersOnceTheOriginalsHaveGone()
    {
        const Shell shell;
        shell.writeMixed("old/pool", 0, 20);
        QCOMPARE(shell.runTiny("find old/pool --positives old/pool/1.png --project old/p.kindred")
                     .status,
                 0);
        QCOMPARE(shell.start("cp", {"-r", "old", "copy"}).status, 0);
        const auto folders = [&] {
            return Project::open(shell.path("copy/p.kindred"))->folders().value();
        };
        QCOMPARE(folders(), QStringList{shell.path("old/pool")});
        move(shell, "old", "unplugged");
        QCOMPARE(folders(), QStringList{shell.path("copy/pool")});
    }

    void aPlaceThatWasAddedFirstIsMerged()
    {
        const Shell shell;
        shell.writeMixed("a", 0, 20);
        QCOMPARE(
            shell.runTiny("find a --positives a/1.png --project p.kindred --out before.csv").status,
            0);
        move(shell, "a", "b");
        QCOMPARE(shell.runTiny("find b --positives b/2.png --project p.kindred").status, 0);
        QCOMPARE(shell.run("relink p.kindred b").status, 0);
        Project project = Project::open(shell.path("p.kindred")).value();
        QCOMPARE(project.folders().value(), QStringList{shell.path("b")});
        QCOMPARE(labeled(shell, project), (QStringList{"b/1.png", "b/2.png"}));
        QCOMPARE(project.run(1)->images.first().item.path(), shell.path("b/0.png"));

        move(shell, "b", "c");
        move(shell, "c", "b/2024");
        VERIFY_OK(relink(project, shell.path("b"), shell.path("b/2024")));
        QCOMPARE(labeled(shell, project), (QStringList{"b/2024/1.png", "b/2024/2.png"}));
    }

    void theWindowWaitsForADiskAndFollowsAMove()
    {
        const Scratch folder;
        const QString pool = folder.copySample("disk/pool", {"Bag", "Coat"}, 8);
        Desk desk;
        Workspace& workspace = desk.workspace();
        desk.drop(pool);
        VERIFY_OK(workspace.session().setSettings({.encoder = {tinyEncoder()}}));
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(pool + "/Bag/0.png");
        Desk::press(Qt::Key_P);
        Desk::press(Qt::Key_X);
        Desk::press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desk.waitUntilIdle());

        move(folder, "disk", "away");
        QTRY_VERIFY(desk.find("offer").isVisible());
        QCOMPARE(desk.find<QTreeWidget>("sources").topLevelItem(0)->text(1), "missing");
        move(folder, "away", "disk");
        QTRY_VERIFY(workspace.project().pool().embedded() && !desk.find("offer").isVisible());
        QVERIFY(desk.waitUntilIdle());

        move(folder, "disk", "away");
        desk.window().open(workspace.project().path());
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("banner"), "does not exist. Plug its disk in");
        QCOMPARE(workspace.session().runs().ranked().size(), 16);
        const QString moved = folder.path("away/pool");
        Desk::answerDialog([&] { desk.click("offer"); },
                           [&](QDialog& dialog) { Desk::enterFile(dialog, moved); });
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.text("banner"), "");
        QCOMPARE(workspace.session().book().labels(),
                 (Labels{{ItemId::of(moved + "/Bag/0.png"), Label::Positive},
                         {ItemId::of(moved + "/Bag/1.png"), Label::Negative}}));
        QCOMPARE_GE(workspace.session().runs().rankOf(ItemId::of(moved + "/Coat/3.png")), 0);
        QCOMPARE(workspace.project().pool().soFar()->embedded.computed, 0);

        move(folder, "away/pool/Bag/0.png", "away/pool/kept/best.png");
        QTRY_COMPARE(pathsOf(workspace.session().book().picks()),
                     QStringList{moved + "/kept/best.png"});
    }
};

KINDRED_SUITE(RelinkTest)

} // namespace kindred::test

#include "relinktest.moc"
