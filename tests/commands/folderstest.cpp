#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "dataset/changes.h"

#include <QAbstractItemModelTester>
#include <QDialog>
#include <QJsonArray>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSignalSpy>
#include <QTextDocument>
#include <QToolButton>
#include <QTreeWidget>

#include <sys/stat.h>

#include <QDirListing>
#include <csignal>
#include <fstream>

namespace kindred::test {

/// Folders as people have them, and as they change.
class FoldersTest : public QObject {
    Q_OBJECT

    static QStringList oddNames()
    {
        return {"a/same.png",      "b/same.png",        "é ü/ñ.PNG",          "😀.png",
                "it's \"so\".png", "a,b;c.png",         "new\nline.png",      "=SUM(1).png",
                "100%1 &x.png",    " back\\slash .png", "<b>bold<img=x>.png", "esc\x1b[2J.png",
                "no ending",       "wrong.dat"};
    }

    /// Every name holds another picture.
    static QString writeWild(const Scratch& folder)
    {
        folder.copySample("spare", {"Bag"}, 20);
        int next = 0;
        for (const QString& name : oddNames()) {
            folder.write("pool/" + name, folder.read(QString("spare/Bag/%1.png").arg(next++)));
        }
        for (const char* name :
             {"._a.png", ".DS_Store", "Thumbs.db", "__MACOSX/a.png", "a/@eaDir/x.png", "clip.MP4",
              "b/clip.avi", "notes.txt", "clip.THM"}) {
            folder.write(
                QString("pool/") + name,
                folder.read("spare/Bag/19.png").left(QString(name).endsWith("txt") ? 3 : 9999));
        }
        folder.write("outside/linked.png", folder.read("spare/Bag/18.png"));
        for (const auto& [target, name] : {std::pair{"../outside", "link1"},
                                           {"../outside", "link2"},
                                           {".", "a/self"},
                                           {"../..", "a/up"},
                                           {"../a", "b/across"},
                                           {"gone", "dead.png"},
                                           {"gone", "dead"},
                                           {"loop", "loop"}}) {
            QFile::link(target, folder.path(QString("pool/") + name));
        }
        for (const char* name : {"pool/pipe.jpg", "pool/pipe"}) {
            mkfifo(qPrintable(folder.path(name)), 0600);
        }
        std::ofstream(folder.path("pool").toStdString() + "/latin\xE9.png") << "x";
        return folder.path("pool");
    }

    /// Qt cannot remove that name either.
    static void removeLatin(const Scratch& folder)
    {
        std::filesystem::remove(folder.path("pool").toStdString() + "/latin\xE9.png");
    }

    static QMap<QString, QString> reasonsIn(const QJsonValue& list)
    {
        QMap<QString, QString> reasons;
        for (const QJsonValue entry : list.toArray()) {
            reasons[entry["path"].toString()] = entry["reason"].toString();
        }
        return reasons;
    }

private Q_SLOTS:
    void aCommandScoresEveryImageAndAccountsForTheRest()
    {
        const Shell shell;
        writeWild(shell);
        shell.copySample("pool/locked", {"Coat"}, 1);
        QFile::setPermissions(shell.path("pool/locked"), {});
        QFile::setPermissions(shell.path("pool/a"), QFile::ReadOwner | QFile::ExeOwner);
        const auto found =
            shell.runTiny("find pool --positives pool/a --positives pool/<b>bold<img=x>.png --out "
                          "s.csv --report r.html --json");
        for (const char* name : {"pool/locked", "pool/a"}) {
            QFile::setPermissions(shell.path(name),
                                  QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        }
        removeLatin(shell);
        QVERIFY2(found.status == 0, qPrintable(found.err));

        QStringList expected = oddNames() << "link1/linked.png";
        expected.replaceInStrings(QRegularExpression("^([= ])"), "./\\1").sort();
        QCOMPARE(shell.scores("s.csv").keys(), expected);
        QCOMPARE(found.json["found"], expected.size() + 4);
        QCOMPARE(found.json["videos"], 2);
        QCOMPARE(found.json["other_files"], 2);
        const auto skipped = reasonsIn(found.json["skipped_files"]);
        VERIFY_HAS(skipped["dead.png"], "dead link");
        VERIFY_HAS(skipped["pipe.jpg"], "pipe");
        const auto unreadable = reasonsIn(found.json["unreadable"]);
        QCOMPARE(unreadable.keys(),
                 (QStringList{"dead", "latin\uFFFD.png", "locked", "loop", "pipe"}));
        VERIFY_HAS(unreadable["locked"], "Permission denied");
        VERIFY_HAS(shell.read("r.html"), "&lt;b&gt;bold&lt;img=x&gt;.png");
        QVERIFY(!shell.read("r.html").contains("<img=x"));
        QVERIFY(!shell.runTiny("embed pool --set block=\x1b[2J").err.contains('\x1b'));
    }

    void theWindowShowsTheSameAsText()
    {
        const Scratch folder;
        Desk desk;
        desk.drop(writeWild(folder));
        VERIFY_OK(desk.workspace().session().setSettings({.encoder = {tinyEncoder()}}));
        QVERIFY(desk.waitUntilIdle());
        removeLatin(folder);
        QCOMPARE(desk.shown().size(), oddNames().size() + 5);
        QCOMPARE(desk.find<QToolButton>("skipped").text(), "8 files skipped, 2 other files");

        const QString marked = folder.path("pool/<b>bold<img=x>.png");
        desk.clickImage(marked);
        for (const QString& tip : {desk.gallery().currentIndex().data(Qt::ToolTipRole).toString(),
                                   desk.find("inspectorName").toolTip()}) {
            QTextDocument shown;
            shown.setHtml(tip);
            QCOMPARE(shown.toPlainText(), marked);
        }
        desk.drop(folder.write("<b>bold.xyz", ""));
        VERIFY_HAS(desk.text("banner"), "<b>bold.xyz");
        desk.click("skipped");
        VERIFY_HAS(desk.window().findChildren<QPlainTextEdit*>().last()->toPlainText(),
                   "pool/dead\n    it is a dead link");
        for (const QLabel* label : desk.window().findChildren<QLabel*>()) {
            QVERIFY2(!label->text().contains("bold") || label->textFormat() == Qt::PlainText,
                     qPrintable(label->text()));
        }
    }

    void changesAreToldApart()
    {
        const Scratch folder;
        const QString pool = folder.copySample("pool", {"Bag", "Coat"}, 3);
        KnownContent unknown;
        FolderState state{scanFolder(pool, {}).value()};
        for (const char* name : {"Bag", "Coat"}) {
            QTest::qWait(30);
            folder.write(QString("pool/%1/0.png").arg(name), "other");
            folder.write(QString("pool/%1 new.png").arg(name), "new");
            QFile::remove(folder.path(QString("pool/%1/2.png").arg(name)));
            state = state.next(pool, unknown, {}).value();
            QCOMPARE(state.changes.text(), "1 added, 1 changed, 1 removed");
        }
        QVERIFY(!state.next(pool, unknown, {})->changes.any());
    }

    void aTouchOrAHardLinkIsNoChange()
    {
        const Scratch folder;
        const FolderState first{scanFolder(folder.copySample("pool", {"Bag"}, 3), {}).value()};
        const Items items = first.scan.images;
        FileHashes hashes(folder.path("cache"));
        ContentHashes contents;
        for (const ItemId item : items) {
            contents << hashes.findOrRead(item);
        }
        KnownContent known(items, [&](qsizetype i) { return contents[i]; }, hashes);
        QTest::qWait(30);
        folder.write("pool/Bag/0.png", folder.read("pool/Bag/0.png"));
        std::filesystem::create_hard_link(items[1].path().toStdString(),
                                          folder.path("linked").toStdString());
        folder.write("pool/Bag/2.png", "other");
        QCOMPARE(first.next(folder.path("pool"), known, {})->changes.text(), "1 changed");
    }

    void theDateFilterRestsWhenStoppedOrEmpty()
    {
        const Scratch folder;
        Desk desk;
        desk.drop(folder.copySample("pool", {"Bag"}, 5));
        VERIFY_OK(desk.workspace().session().setSettings({.encoder = {tinyEncoder()}}));
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(folder.path("pool/Bag/0.png"));
        Desk::press(Qt::Key_F, Qt::ControlModifier);
        JobRunner& jobs = desk.workspace().project().jobs();
        const QSignalSpy attempts(&desk.workspace().project().explorer(), &Explorer::datesChanged);
        const auto stopping = connect(&jobs, &JobRunner::tick, &jobs, &JobRunner::stopAll);
        desk.type("dateFilter", "2019");
        QTest::qWait(500);
        disconnect(stopping);
        QCOMPARE_LE(attempts.size(), 1);
        VERIFY_OK(desk.workspace().project().removeFolder(folder.path("pool")));
        QTest::qWait(500);
        QCOMPARE_LE(attempts.size(), 4);
        QVERIFY(desk.waitUntilIdle());
    }

    void aCommandNoticesChangesDuringItsRun()
    {
        const Shell shell;
        shell.copySample("pool", {"Bag", "Coat", "Dress"}, 150);
        QProcess process;
        shell.launch(process, "find pool --positives pool/Bag/0.png --encoder tiny --json");
        // A file that changes before the pool has been looked up is simply read as it is then.
        const auto poolHasBegun = [&] {
            const QDirListing files(shell.path("cache/features"), {"*.records"},
                                    QDirListing::IteratorFlag::Recursive);
            return std::ranges::any_of(files, [](const auto& file) { return file.size() > 1000; });
        };
        QVERIFY(QTest::qWaitFor(poolHasBegun));
        kill(process.processId(), SIGSTOP);
        shell.write("pool/new.png", shell.read("pool/Bag/1.png"));
        shell.write("pool/Bag/0.png", shell.read("pool/Bag/2.png"));
        QFile::remove(shell.path("pool/Dress/99.png"));
        kill(process.processId(), SIGCONT);
        const auto outcome = Shell::finish(process);
        QCOMPARE(outcome.status, 0);
        VERIFY_HAS(outcome.err, "changed during the run: 1 added, 1 changed, 1 removed");
    }

    void theWindowFollowsItsFolders()
    {
        const Scratch folder;
        const QString pool = folder.copySample("pool", {"Bag", "Coat", "Dress"}, 8);
        Desk desk;
        const QAbstractItemModelTester tester(desk.gallery().model());
        desk.drop(pool);
        VERIFY_OK(desk.workspace().session().setSettings({.encoder = {tinyEncoder()}}));
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(pool + "/Bag/0.png");
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_M);
        Desk::press(Qt::Key_R, Qt::ControlModifier);
        folder.copySample("pool", {"Sandal"}, 2);
        QDir(pool + "/Dress").removeRecursively();
        const Runs& runs = desk.workspace().session().runs();
        QTRY_COMPARE(runs.ranked().size(), 18);
        const auto& tree = desk.find<QTreeWidget>("sources");
        QVERIFY(tree.findItems("Dress", Qt::MatchRecursive).isEmpty());
        QCOMPARE(tree.topLevelItem(0)->text(1), "18");

        // Overwritten in place, so that its folder shows nothing of it.
        std::ofstream((pool + "/Coat/7.png").toStdString())
            << folder.read("pool/Bag/0.png").toStdString();
        QTRY_VERIFY(runs.scoreAt(runs.rankOf(ItemId::of(pool + "/Coat/7.png"))) ==
                    runs.scoreAt(runs.rankOf(ItemId::of(pool + "/Bag/0.png"))));
        QVERIFY(desk.waitUntilIdle());
        desk.workspace().scheduler().setRetrains(false);
        QFile::remove(pool + "/Coat/1.png");
        QTRY_VERIFY(desk.text("banner").contains("1 removed. The result on show is from before"));
    }
};

KINDRED_SUITE(FoldersTest)

} // namespace kindred::test

#include "folderstest.moc"
