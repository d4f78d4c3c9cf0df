#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "project/database.h"
#include "project/schema.h"

#include <QDirListing>

#include <random>

namespace kindred::test {

/// Caches and projects that something else has written over.
class DamageTest : public QObject {
    Q_OBJECT

    static constexpr auto kFind = "find pool --positives pool/Bag/0.png ";

    /// By the window and by a command that would write to it.
    void refusedAndUntouched(Desk& desk, const QByteArray& bytes, const QString& cause) const
    {
        desk.drop(m_shell.write("bad.kindred", bytes));
        VERIFY_HAS(desk.text("banner"), cause);
        QCOMPARE(desk.workspace().project().path(), "");
        const auto outcome = m_shell.runTiny(kFind + QString("--project bad.kindred"));
        QCOMPARE(outcome.status, 1);
        VERIFY_HAS(outcome.err, cause);
        QCOMPARE(m_shell.read("bad.kindred"), bytes);
    }

    QByteArray edited(const QString& sql) const
    {
        Database(m_shell.write("edited.kindred", m_shell.read("p.kindred"))).run(sql);
        return m_shell.read("edited.kindred");
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("pool", {"Bag", "Coat"}, 40);
        QCOMPARE(m_shell.runTiny(kFind + QString("--project p.kindred --out expected.csv")).status,
                 0);
    }

    void aDamagedCacheRebuildsItself()
    {
        std::mt19937 random(3);
        const std::vector<std::function<void(QByteArray&)>> harms{
            [](QByteArray& bytes) { bytes.truncate(bytes.size() / 2 + 1); },
            [](QByteArray& bytes) { bytes.fill(0); },
            [&](QByteArray& bytes) {
                std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
            },
            [](QByteArray& bytes) { bytes.prepend('x'); },
            [](QByteArray& bytes) { bytes[bytes.size() / 3] ^= 1; }};
        for (const auto& harm : harms) {
            using Flag = QDirListing::IteratorFlag;
            for (const auto& file :
                 QDirListing(m_shell.path("cache"), Flag::Recursive | Flag::FilesOnly)) {
                const QString name = QDir(m_shell.path()).relativeFilePath(file.filePath());
                QByteArray bytes = m_shell.read(name);
                harm(bytes);
                m_shell.write(name, bytes);
            }
            QCOMPARE_GT(
                m_shell.runTiny(kFind + QString("--out s.csv --json")).json["embedded"].toInt(), 0);
            QCOMPARE(m_shell.read("s.csv"), m_shell.read("expected.csv"));
        }
        QCOMPARE(m_shell.runTiny(kFind + QString("--json")).json["embedded"], 0);
    }

    void aBadProjectIsRefusedAndLeftAlone()
    {
        const QByteArray sound = m_shell.read("p.kindred");
        Desk desk;
        refusedAndUntouched(desk, sound.first(sound.size() / 2), "is damaged");
        refusedAndUntouched(desk, QByteArray(sound).replace(8192, 4096, QByteArray(4096, 'x')),
                            "is damaged");
        refusedAndUntouched(desk, edited("UPDATE labels SET label = 0"),
                            "a label has the wrong checksum");
        refusedAndUntouched(desk, edited("DROP TABLE audits"), "a table is missing");
        refusedAndUntouched(desk, edited("UPDATE labels SET label = 9"), "a label is impossible");
        refusedAndUntouched(desk,
                            edited(QString("PRAGMA user_version = %1").arg(kProjectFormat + 1)),
                            "newer Kindred");
        refusedAndUntouched(desk, m_shell.read("pool/Bag/0.png"), "not a database");
    }

    void aCacheFileCutWhileMappedGivesNoResult()
    {
        const Scratch folder;
        const Items images = scanFolder(m_shell.path("pool"), {}).value().images;
        const ScopedVariable cache("KINDRED_CACHE", folder.path());
        const MethodRegistry methods(pluginFolders());
        const LearnRequest request{images, images.first(3), {.encoder = {tinyEncoder()}}};
        FileHashes hashes;
        VERIFY_OK(learn(request, methods, hashes, {}));
        // The rest of the last page reads as zeros, and raises no signal.
        const auto cutOnce = [&, done = std::make_shared<bool>()](const Progress& progress) {
            if (progress.stage == "Training" && !std::exchange(*done, true)) {
                for (const auto& file : QDirListing(folder.path("features"), {"*.records"},
                                                    QDirListing::IteratorFlag::Recursive)) {
                    QFile::resize(file.filePath(), (file.size() - 1) / 4096 * 4096 + 1);
                }
            }
        };
        VERIFY_FAILS(learn(request, methods, hashes, {{}, cutOnce}),
                     "was cut or written over while it was in use");
        QCOMPARE_GT(learn(request, methods, hashes, {}).value().embedded, 0);
    }

    void aDamagedRunIsSetAsideAndTheRestOpens()
    {
        m_shell.write("two.kindred", m_shell.read("p.kindred"));
        QCOMPARE(m_shell.runTiny(kFind + QString("--project two.kindred")).status, 0);
        // Otherwise free space holds old copies of rows, where a flip does no harm.
        Database(m_shell.path("two.kindred")).run("VACUUM");
        const QByteArray sound = m_shell.read("two.kindred");
        const auto flipped = [&](qsizetype at) {
            QByteArray bytes = sound;
            bytes[at] ^= 1;
            return bytes;
        };
        const qsizetype inImages = sound.indexOf("Coat/17.png");
        // The table's first page may still hold a dead copy of the older run's summary.
        const qsizetype inSummary = sound.lastIndexOf("sealed", sound.lastIndexOf("sealed") - 1);
        for (const QByteArray& bytes :
             {flipped(inImages), flipped(inSummary),
              QByteArray(sound).replace(inImages / 4096 * 4096, 4096, QByteArray(4096, 0))}) {
            Desk desk;
            desk.drop(m_shell.write("hurt.kindred", bytes));
            VERIFY_HAS(desk.text("banner"), "is damaged, and has been set aside");
            QCOMPARE(desk.workspace().session().book().picks().size(), 1);
            QCOMPARE(desk.workspace().session().runs().history().size(), 1);
            QCOMPARE(m_shell.run("export hurt.kindred --out s.csv").status, 0);
            QCOMPARE(m_shell.read("s.csv"), m_shell.read("expected.csv"));
        }
    }

    void damagedLabelsComeBackFromTheBackup()
    {
        const QByteArray hurt = edited("UPDATE labels SET label = 0");
        m_shell.write("r.kindred.backup", m_shell.read("p.kindred.backup"));
        Desk desk;
        desk.drop(m_shell.write("r.kindred", hurt));
        VERIFY_HAS(desk.text("banner"), "Its labels were backed up on");
        desk.click("offer");
        QCOMPARE(pathsOf(desk.workspace().session().book().picks()),
                 QStringList{m_shell.path("pool/Bag/0.png")});
        QCOMPARE(desk.workspace().session().runs().history().size(), 1);
        QCOMPARE(m_shell.read("r.kindred.damaged"), hurt);

        m_shell.write("c.kindred.backup", m_shell.read("p.kindred.backup"));
        m_shell.write("c.kindred", hurt.first(hurt.size() / 2));
        VERIFY_HAS(m_shell.run("export c.kindred --labels l.csv").err, "kindred restore");
        VERIFY_HAS(m_shell.run("restore c.kindred").out, "has 1 label");
        QCOMPARE(m_shell.run("export c.kindred --labels l.csv --json").json["labels"], 1);
        VERIFY_HAS(m_shell.run("restore c.kindred").err, "are sound");
    }

    void anotherProgramsUnfinishedWorkIsLeftAlone()
    {
        {
            const Database other(m_shell.path("other.db"));
            other.run("PRAGMA journal_mode = WAL");
            other.run("CREATE TABLE notes (text)");
            m_shell.write("left.kindred", m_shell.read("other.db"));
            m_shell.write("left.kindred-wal", m_shell.read("other.db-wal"));
        }
        const QByteArray before = m_shell.read("left.kindred") + m_shell.read("left.kindred-wal");
        VERIFY_FAILS(Project::openOrCreate(m_shell.path("left.kindred")), "not a Kindred project");
        QCOMPARE(m_shell.read("left.kindred") + m_shell.read("left.kindred-wal"), before);
    }
};

KINDRED_SUITE(DamageTest)

} // namespace kindred::test

#include "damagetest.moc"
