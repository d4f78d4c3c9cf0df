#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "project/schema.h"
#include "project/watchledger.h"

#include <filesystem>

namespace kindred::test {

/// Projects and models that earlier releases wrote.
class FixturesTest : public QObject {
    Q_OBJECT

    static void copy(const Shell& shell, const QString& format)
    {
        for (const auto& [from, to] : {std::pair{format, "old"}, {"images", "images"}}) {
            std::filesystem::copy(sourcePath("tests/fixtures/" + from).toStdString(),
                                  shell.path(to).toStdString(),
                                  std::filesystem::copy_options::recursive);
        }
    }

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("format");
        for (const QString& name : QDir(sourcePath("tests/fixtures")).entryList({"format-*"})) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void todaysVersionsHaveOne()
    {
        const Shell shell;
        VERIFY_OK(Project::openOrCreate(shell.path("new.kindred")));
        // SQLite's header keeps user_version in the four bytes from 60.
        QVERIFY(QFile::exists(sourcePath(
            QString("tests/fixtures/format-%1/model").arg(int{shell.read("new.kindred")[63]}))));
    }

    void theProjectOpensWhole()
    {
        QFETCH_GLOBAL(const QString, format);
        const Shell shell;
        copy(shell, format);
        QCOMPARE(shell.run("export old/project.kindred --run 1 --out drift.csv").status, 0);
        QCOMPARE(shell.run("export old/project.kindred --out find.csv --labels labels.csv").status,
                 0);
        for (const QString name : {"drift.csv", "find.csv"}) {
            // Later releases add columns after the old ones.
            const QList<QStringList> old = shell.table("old/" + name);
            QList<QStringList> now = shell.table(name);
            for (QStringList& row : now) {
                row.resize(old.first().size());
            }
            QCOMPARE(now, old);
        }
        // A project that has moved along with its images follows them by itself.
        QCOMPARE(shell.read("labels.csv").replace(shell.path().toUtf8(), "/srv"),
                 "path,label,source\n/srv/images/batch/0.png,0,import\n/srv/images/batch/"
                 "28.png,1,import\n"
                 "/srv/images/batch/29.png,1,import\n/srv/images/batch/30.png,1,import\n");

        QCOMPARE(shell.run("relink old/project.kindred images/batch").status, 0);
        Desk desk;
        Workspace& workspace = desk.workspace();
        desk.drop(shell.path("old/project.kindred"));
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(int{shell.read("old/project.kindred")[63]}, kProjectFormat);
        QCOMPARE(workspace.session().siblings()->last().name, "Dim ones");
        QCOMPARE(workspace.session().book().picks().size(), 3);
        QCOMPARE(workspace.session().settings().encoder.preparation.crop.bottom,
                 format.endsWith("cropped") ? 0.2 : 0);
        const bool patches = format >= "format-3";
        QCOMPARE(workspace.session()
                     .book()
                     .marks()
                     .value(workspace.session().book().picks().first())
                     .boxes,
                 patches ? (QList<Box>{{0, 0, 0.5, 0.5}}) : QList<Box>());
        Desk::press(Qt::Key_F8);
        QCOMPARE(workspace.session().book().reference().size(), 64);
        const Run& drift = *workspace.session().runs().shown();
        QVERIFY(drift.driftResult().verdict.drift() && workspace.session().runs().hasRounds() &&
                !drift.history.entries().isEmpty());
        QVERIFY(drift.picks.size() == 64 && !drift.model.empty() &&
                !drift.driftResult().groups.isEmpty());
        QCOMPARE(!drift.patchModel.empty() && drift.images.first().peak.isValid(), patches);
    }

    void itsWatchGoesOn()
    {
        QFETCH_GLOBAL(const QString, format);
        const Shell shell;
        copy(shell, format);
        const auto project = Project::open(shell.path("old/project.kindred"));
        const WatchLedger ledger(*project);
        const QList<Watch> watches = ledger.watches().value();
        QCOMPARE(watches.size(), format >= "format-4" ? 1 : 0);
        for (const Watch& watch : watches) {
            QCOMPARE(watch.state.images, 64);
            QCOMPARE(ledger.acceptedChanges(watch)->first().heats.size(),
                     ledger.acceptedChanges(watch)->first().groups.size());
            QVERIFY(!ledger.trail(watch.id, ".")->last.empty());
            QCOMPARE(ledger.latestEvents(watch.id, 1)->first().kind(), "accepted");
        }
    }

    void theModelScoresAsItDid()
    {
        QFETCH_GLOBAL(const QString, format);
        compareScores(format);
        if (format == "format-4") {
            // Models have a format that projects lack.
            compareScores("model-5");
        }
    }

private:
    static void compareScores(const QString& format)
    {
        const Shell shell;
        copy(shell, format);
        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        QCOMPARE(shell.run("score old/model images/batch --out now.csv --json").json["drift"],
                 true);
        const auto now = shell.scores("now.csv");
        QCOMPARE(now.size(), 64);
        for (const auto& [path, score] : shell.scores("old/drift.csv").asKeyValueRange()) {
            COMPARE_NEAR(now.value(path, -1), score, 0.005);
        }
    }
};

KINDRED_SUITE(FixturesTest)

} // namespace kindred::test

#include "fixturestest.moc"
