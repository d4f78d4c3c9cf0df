#include "support/shell.h"
#include "support/suite.h"

#include "dataset/filehashes.h"

#include <QJsonArray>

namespace kindred::test {

/// What an export may replace, and what it gives away.
class SafeExportTest : public QObject {
    Q_OBJECT

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("client/pool", {"Bag", "Coat"}, 12);
        m_shell.write("client/picks.txt", "Bag/0.png\nBag/1.png\nabsent.png\n");
        m_shell.write("truth.csv", "path,label\nBag/5.png,1\nCoat/5.png,0\n");
        m_shell.write("groups.csv", "path,group\nBag/5.png,a\nBag/6.png,a\n");
        QCOMPARE(m_shell
                     .runTiny("find client/pool --positives client/picks.txt --truth truth.csv "
                              "--group-by groups.csv --project p.kindred")
                     .status,
                 0);
    }

    void theProjectsOwnFilesAreSpared()
    {
        for (const QString name :
             {"truth.csv", "client/picks.txt", "groups.csv", "p.kindred.backup"}) {
            const QByteArray before = m_shell.read(name);
            VERIFY_HAS(m_shell.run("export p.kindred --out " + name).err, "would overwrite");
            QCOMPARE(m_shell.read(name), before);
        }
        VERIFY_HAS(m_shell
                       .runTiny("find client/pool --positives client/pool/Bag/0.png --project "
                                "p.kindred --out truth.csv")
                       .err,
                   "would overwrite");
    }

    void aPersonsEditsAreSpared()
    {
        const QString again = "export p.kindred --model m";
        QCOMPARE(m_shell.run(again).status, 0);
        for (const QString name : {"model.json", "README.md"}) {
            const QByteArray written = m_shell.read("m/" + name);
            const QByteArray edited = QByteArray(written).replace("0.5", "0.8");
            m_shell.write("m/" + name, edited);
            VERIFY_HAS(m_shell.run(again).err, name + " in " + m_shell.path("m") + " has changed");
            QCOMPARE(m_shell.read("m/" + name), edited);
            m_shell.write("m/" + name, written);
        }
        QCOMPARE(m_shell.run(again).status, 0);
    }

    void aRecipientGetsNoFullPathAndNoHash()
    {
        m_shell.writeMixed("my secrets/trusted", 0, 40);
        m_shell.write("client/pool/cut.png", "x");
        const auto found = m_shell.run("export p.kindred --report find.html --model find");
        VERIFY_HAS(found.out, "The report holds small copies");
        const auto drift = m_shell.runTiny("drift client/pool --reference \"my secrets/trusted\" "
                                           "--report drift.html --model drift --json");
        VERIFY_HAS(drift.json["disclosures"].toArray().last().toString(),
                   "features of up to 5,000 reference images");
        for (const char* name : {"find.html", "drift.html", "find/README.md", "find/model.json",
                                 "drift/README.md", "drift/model.json"}) {
            const QString text = m_shell.read(name);
            QVERIFY2(!text.isEmpty() && !text.contains(QDir(m_shell.path()).dirName()) &&
                         !text.contains("client") && !text.contains("secrets"),
                     name);
        }
        VERIFY_HAS(m_shell.read("drift.html"), "kindred drift pool --reference trusted");
        QVERIFY(
            !m_shell.read("drift/model.safetensors")
                 .contains(
                     contentHash(m_shell.read("my secrets/trusted/0.png")).toByteArray().first(8)));
        QCOMPARE(m_shell.run("score drift \"my secrets/trusted\" --json").json["in_both"], 40);
    }

    void aFullStandardOutputIsAFailure()
    {
        const auto outcome = m_shell.start(
            "sh", {"-c", "kindred export p.kindred --labels l.csv --json >/dev/full"});
        QCOMPARE(outcome.status, 1);
        VERIFY_HAS(outcome.err, "standard output: No space left");
    }
};

KINDRED_SUITE(SafeExportTest)

} // namespace kindred::test

#include "safeexporttest.moc"
