#include "models/modelfolder.h"
#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "dataset/scanner.h"
#include "features/embedder.h"

#include <QProcess>

#include <iostream>
#include <random>

namespace kindred::test {

/// SIGKILL at random moments. There are 200 in all in the long form and 8 in the short, or as many
/// as KINDRED_KILLS says.
class KillTest : public QObject {
    Q_OBJECT

    /// Set for the process that labels until it is killed.
    static constexpr auto kProjectVariable = "KINDRED_TEST_KILLED_PROJECT";

    /// Runs the command until so many kills have hit it, each followed by `check`.
    void killRepeatedly(const QString& line, const std::function<void()>& check)
    {
        const auto timed = [&](const QString& words) {
            QElapsedTimer clock;
            clock.start();
            QProcess process;
            m_shell.launch(process, words);
            return Shell::finish(process).status == 0 ? static_cast<int>(clock.elapsed()) : 0;
        };
        // Before this it is still loading its libraries.
        const int loading = timed("--version") * 2 / 3;
        int whole = timed(line);
        QCOMPARE_GT(whole, 0);
        check();
        for (int hits = 0; hits < m_kills && !QTest::currentTestFailed();) {
            const int moment =
                std::uniform_int_distribution(std::min(loading, whole / 2), whole)(m_random);
            QProcess process;
            m_shell.launch(process, line);
            if (process.waitForFinished(moment)) {
                QVERIFY2(process.exitCode() == 0, process.readAllStandardError());
                whole = moment;
            } else {
                process.kill();
                process.waitForFinished();
                ++hits;
            }
            check();
        }
    }

    Shell m_shell;
    int m_kills = qEnvironmentVariable("KINDRED_KILLS", runsLongForms() ? "200" : "8").toInt() / 4;
    std::mt19937 m_random{9};

private Q_SLOTS:
    void initTestCase()
    {
        if (qEnvironmentVariableIsEmpty(kProjectVariable)) {
            m_shell.copySample("pool", {"Bag", "Coat", "Dress"}, 40);
            m_shell.write("picks.txt", "Bag/0.png\nBag/1.png\nBag/2.png\n");
            QCOMPARE(
                m_shell
                    .runTiny(
                        "find pool --positives picks.txt --project p.kindred --out expected.csv")
                    .status,
                0);
        }
    }

    void embedding()
    {
        const Items items = scanFolder(m_shell.path("pool"), {}).value().images;
        FileHashes hashes;
        Embedder sound(resolveEncoder({tinyEncoder("dinov2-swiglu")}, {}).value(), hashes,
                       m_shell.path("sound"));
        const QList<EmbeddedFile> files = sound.embed(items, {}).value().files;
        int partial = 0;
        killRepeatedly("embed pool --encoder " + tinyEncoder("dinov2-swiglu"), [&] {
            const Embedder left(*sound.encoder(), hashes, m_shell.path("cache"));
            ContentHashes held;
            for (const EmbeddedFile& file : files) {
                if (left.holds(file.hash)) {
                    held << file.hash;
                }
            }
            QCOMPARE(left.features(held)->matrix().values, sound.features(held)->matrix().values);
            partial += !held.isEmpty() && held.size() < files.size();
            if (held.size() > files.size() / 2) {
                QDir(m_shell.path("cache/features/" + sound.key().text())).removeRecursively();
            }
        });
        qInfo("%d kills left a part of the features.", partial);
    }

    void training()
    {
        const Run expected = Project::open(m_shell.path("p.kindred"))->run(1).value();
        int turn = 0;
        killRepeatedly("find pool --positives picks.txt --encoder tiny --project new.kindred", [&] {
            if (!QFile::exists(m_shell.path("new.kindred"))) {
                return;
            }
            const auto project = Project::open(m_shell.path("new.kindred"));
            VERIFY_OK(project);
            const QList<RunSummary> runs = project->runs().value();
            for (const RunSummary& summary : runs) {
                const Run run = project->run(summary.id).value();
                QVERIFY(run.logits == expected.logits && run.model == expected.model);
                QCOMPARE(project->labels(TaskId::FirstConcept)->size(), 3);
            }
            // So that some kills meet a project that is being created.
            if (++turn % 3 == 0) {
                QFile::remove(m_shell.path("new.kindred-journal"));
                QFile::remove(m_shell.path("new.kindred"));
            }
        });
    }

    void exporting()
    {
        const QByteArray project = m_shell.read("p.kindred");
        killRepeatedly("export p.kindred --model model --out scores.csv --copy copies --images all",
                       [&] {
                           VERIFY_OK(readModel(m_shell.path("model"), {}));
                           QCOMPARE(m_shell.read("scores.csv"), m_shell.read("expected.csv"));
                           QCOMPARE(scanFolder(m_shell.path("copies"), {})->images.size(), 120);
                       });
        QCOMPARE(m_shell.read("p.kindred"), project);
        QCOMPARE(m_shell.run("export p.kindred --model model --copy copies").status, 0);
        QCOMPARE(QDir(m_shell.path()).entryList({".*partial*"}, QDir::AllEntries | QDir::Hidden),
                 QStringList());
    }

    /// Says what it is about to do, and when the window has shown it as done.
    void victim()
    {
        if (qEnvironmentVariableIsEmpty(kProjectVariable)) {
            return;
        }
        Desk desk;
        desk.window().open(qEnvironmentVariable(kProjectVariable));
        Desk::press(Qt::Key_1, Qt::ControlModifier);
        QTRY_COMPARE(desk.workspace().project().pool().images().size(), 120);
        m_random.seed(qEnvironmentVariableIntValue("KINDRED_TEST_SEED"));
        for (int step = 0; step < 100'000; ++step) {
            desk.gallery().goTo(static_cast<int>(m_random() % desk.shown().size()));
            const QStringList paths = pathsOf(desk.gallery().selectedItems());
            const int label = static_cast<int>(m_random() % 3) - 1;
            std::cerr << "label\t" << label << '\t' << paths.join('\t').toStdString() << '\n';
            Desk::press(std::array{Qt::Key_U, Qt::Key_X, Qt::Key_P}.at(label + 1));
            QCOMPARE(desk.workspace().session().book().labelOf(ItemId::of(paths.first())),
                     static_cast<Label>(label));
            std::cerr << "done\n";
            if (step == 2) {
                Desk::press(Qt::Key_R, Qt::ControlModifier);
            }
            QCoreApplication::processEvents();
        }
    }

    void labeling()
    {
        const ScopedVariable project(kProjectVariable, m_shell.path("p.kindred"));
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        const auto stored = [&] {
            return Project::open(m_shell.path("p.kindred"))
                .and_then([](const Project& open) { return open.labels(TaskId::FirstConcept); })
                .transform(labelsOf);
        };
        int answers = 0;
        for (int kill = 0; kill < m_kills; ++kill) {
            Labels acknowledged = stored().value();
            const ScopedVariable seed("KINDRED_TEST_SEED", QString::number(kill));
            QProcess process;
            process.setReadChannel(QProcess::StandardError);
            process.start(QCoreApplication::applicationFilePath(), {"KillTest", "victim"});
            while (!process.peek(1 << 16).contains("done\n")) {
                QVERIFY2(process.waitForReadyRead(60'000), process.readAllStandardOutput());
            }
            QVERIFY2(!process.waitForFinished(static_cast<int>(m_random() % 300)),
                     process.readAllStandardOutput());
            process.kill();
            process.waitForFinished();
            Labels attempted = acknowledged;
            for (const QString& line : QString(process.readAll()).split('\n')) {
                const QStringList words = line.split('\t');
                if (line == "done") {
                    acknowledged = attempted;
                    ++answers;
                }
                for (const QString& path : words[0] == "label" ? words.mid(2) : QStringList()) {
                    attempted[ItemId::of(path)] = static_cast<Label>(words[1].toInt());
                    attempted.removeIf(
                        [](Labels::iterator entry) { return entry.value() == Label::None; });
                }
            }
            const auto found = stored();
            VERIFY_OK(found);
            QVERIFY(*found == acknowledged || *found == attempted);
        }
        qInfo("%d labels were acknowledged.", answers);
    }
};

KINDRED_SUITE(KillTest)

} // namespace kindred::test

#include "killtest.moc"
