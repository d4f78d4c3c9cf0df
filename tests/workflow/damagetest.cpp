#include "support/suite.h"
#include "workflow/desk.h"
#include "workflow/shell.h"

#include "project/database.h"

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
        QCOMPARE(desk.workspace().projectPath(), "");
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
        const qsizetype inRun = sound.indexOf("Coat/17.png");
        Desk desk;
        refusedAndUntouched(desk, sound.first(sound.size() / 2), "is damaged");
        refusedAndUntouched(desk, QByteArray(sound).replace(8192, 4096, QByteArray(4096, 'x')),
                            "is damaged");
        refusedAndUntouched(desk, QByteArray(sound).replace(inRun, 1, "B"),
                            "run 1 has the wrong checksum");
        refusedAndUntouched(desk, edited("DROP TABLE audits"), "a table is missing");
        refusedAndUntouched(desk, edited("UPDATE labels SET label = 9"), "a label is impossible");
        refusedAndUntouched(desk, edited("PRAGMA user_version = 2"), "newer Kindred");
        refusedAndUntouched(desk, m_shell.read("pool/Bag/0.png"), "not a database");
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
