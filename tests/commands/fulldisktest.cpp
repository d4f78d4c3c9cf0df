#include "models/modelfolder.h"
#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include <sys/mount.h>

#include <fstream>

namespace kindred::test {

/// Real disks that fill up, or are read-only.
class FullDiskTest : public QObject {
    Q_OBJECT

    void fill() const
    {
        std::ofstream ballast(m_shell.path("disk/ballast").toStdString(), std::ios::app);
        while (ballast << std::string(4096, 'x') << std::flush) {
        }
    }

    void makeRoom() const { QFile::remove(m_shell.path("disk/ballast")); }

    Shell m_shell;

private Q_SLOTS:
    void init()
    {
        if (qEnvironmentVariableIsEmpty("KINDRED_OWN_MOUNTS")) {
            QSKIP("This system allows no private mounts.");
        }
        m_shell.copySample("pool", {"Bag", "Coat"}, 15);
        QDir().mkpath(m_shell.path("disk"));
        QCOMPARE(mount("tmpfs", qPrintable(m_shell.path("disk")), "tmpfs", 0, "size=8m"), 0);
    }

    void cleanup() { umount2(qPrintable(m_shell.path("disk")), MNT_DETACH); }

    void aCommandSaysSoAndKeepsWhatWasThere()
    {
        const QString find = "find pool --positives pool/Bag/0.png ";
        const QStringList outputs{"--out disk/s.csv", "--project disk/p.kindred", "--model disk/m",
                                  "--report disk/r.html"};
        QCOMPARE(m_shell.runTiny(find + outputs.join(' ')).status, 0);
        const QByteArray scores = m_shell.read("disk/s.csv");
        const QByteArray report = m_shell.read("disk/r.html");
        for (const QString& output : outputs + QStringList{"--project disk/new.kindred"}) {
            fill();
            const auto full = m_shell.runTiny(find + "--prior 10% " + output);
            QCOMPARE(full.status, 1);
            VERIFY_HAS(full.err, output.contains("project") ? "disk is full" : "No space left");
        }
        QVERIFY(m_shell.read("disk/s.csv") == scores && m_shell.read("disk/r.html") == report);
        VERIFY_OK(readModel(m_shell.path("disk/m"), {}));
        QCOMPARE(QDir(m_shell.path("disk"))
                     .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
                 (QStringList{"ballast", "m", "p.kindred", "p.kindred.backup", "r.html", "s.csv"}));

        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("disk/cache"));
        VERIFY_HAS(m_shell.run(find + "--encoder tiny").err, "No space left");
        makeRoom();
        QCOMPARE(m_shell.run(find + "--encoder tiny " + outputs.join(' ')).status, 0);
        QCOMPARE(m_shell.read("disk/s.csv"), scores);
        QCOMPARE(Project::open(m_shell.path("disk/p.kindred"))->runs()->size(), 2);
    }

    void theWindowGoesOnOnceThereIsRoom()
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("disk/cache"));
        const QString pool = m_shell.path("pool");
        Desk desk;
        Workspace& workspace = desk.workspace();
        desk.drop(pool);
        VERIFY_OK(workspace.session().setSettings({.encoder = {tinyEncoder()}}));
        VERIFY_OK(workspace.saveAs(m_shell.path("disk/p.kindred")));
        fill();
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("banner"), "No space left");
        desk.clickImage(pool + "/Bag/0.png");
        Desk::press(Qt::Key_P);
        VERIFY_HAS(desk.text("banner"), "disk is full");
        QVERIFY(workspace.session().book().picks().isEmpty());

        makeRoom();
        Desk::press(Qt::Key_P);
        desk.click("resume");
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(pathsOf(workspace.session().book().picks()), QStringList{pool + "/Bag/0.png"});
        fill();
        desk.gallery().setFocus();
        Desk::press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("caution"), "This run is not saved");
        makeRoom();
        desk.exportTo("Scores", m_shell.path("disk/s.csv"));
        QCOMPARE(m_shell.scores("disk/s.csv").size(), 30);
        QCOMPARE(Project::open(workspace.project().path())->runs()->size(), 1);
    }

    void aReadOnlyDiskCanBeSearchedAndExportedFrom()
    {
        m_shell.copySample("disk/pool", {"Bag", "Coat"}, 5);
        const QString find = "find disk/pool --positives disk/pool/Bag/0.png ";
        QCOMPARE(m_shell.runTiny(find + "--project disk/p.kindred").status, 0);
        QCOMPARE(mount(nullptr, qPrintable(m_shell.path("disk")), nullptr, MS_REMOUNT | MS_RDONLY,
                       nullptr),
                 0);
        QCOMPARE(m_shell.runTiny(find + "--out a.csv").status, 0);
        QCOMPARE(m_shell.run("export disk/p.kindred --out b.csv").status, 0);
        QCOMPARE(m_shell.read("b.csv"), m_shell.read("a.csv"));
        VERIFY_HAS(m_shell.runTiny(find + "--project disk/p.kindred").err, "not writable");
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("disk/new/cache"));
        VERIFY_HAS(m_shell.run(find + "--encoder tiny").err, "Read-only file system");
        VERIFY_HAS(m_shell.run(find).err, "Read-only file system");
    }
};

KINDRED_SUITE(FullDiskTest)

} // namespace kindred::test

#include "fulldisktest.moc"
