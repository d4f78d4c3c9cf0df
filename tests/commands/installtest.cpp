#include "support/shell.h"
#include "support/suite.h"

#include <QDirListing>
#include <QJsonArray>
#include <QRegularExpression>

namespace kindred::test {

/// The tree that `cmake --install` makes.
class InstallTest : public QObject {
    Q_OBJECT

    using Outcome = Shell::Outcome;

    Outcome installed(const QString& line) const
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        return m_shell.start(m_shell.path("prefix/bin/kindred"), line.split(' '));
    }

    QString completions(const QStringList& words) const
    {
        const QString script = R"(source prefix/share/bash-completion/completions/kindred
            COMP_WORDS=(kindred "$@") COMP_CWORD=$#
            _kindred kindred "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")";
        return m_shell.start("bash", QStringList{"-c", script, "bash"} + words).out.trimmed();
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        const Outcome done = m_shell.start(
            KINDRED_CMAKE, {"--install", KINDRED_BUILD_DIR, "--prefix", m_shell.path("prefix")});
        QVERIFY2(done.status == 0, qPrintable(done.err));
        m_shell.copySample("tiles", {"Bag", "Sneaker", "Trouser"}, 10);
        m_shell.write("picks.txt", "Bag/0.png\nBag/1.png\nBag/2.png\n");
    }

    void itNeedsNothingFromTheBuildFolder()
    {
        const Outcome libraries =
            m_shell.start("sh", {"-c", "ldd prefix/bin/kindred prefix/lib/kindred/plugins/*"});
        VERIFY_HAS(libraries.out, "lib/kindred/libQCustomPlotQt6");
        QVERIFY2(!libraries.out.contains(KINDRED_BUILD_DIR) && !libraries.out.contains("not found"),
                 qPrintable(libraries.out));
        QCOMPARE(installed("find tiles --positives picks.txt --encoder tiny --json").json["scored"],
                 30);
        VERIFY_HAS(m_shell.read("prefix/share/applications/kindred.desktop"),
                   m_shell.path("prefix/bin/kindred"));
    }

    void itBringsTheSample()
    {
        LONG_FORM_ONLY();
        QCOMPARE(installed("demo --encoder tiny --json").json["scored"], 2000);
    }

    void weightsThatCameWithItNeedNoNetwork()
    {
        const ScopedVariable offline("HF_HUB_OFFLINE", "1");
        const QString embed = "embed tiles --encoder someone/tiny --json";
        VERIFY_HAS(installed(embed).err, "is not on this machine");

        const QString folder = m_shell.path("prefix/share/kindred/models/someone/tiny");
        QVERIFY(QDir().mkpath(folder));
        for (const QString file : {"/config.json", "/model.safetensors"}) {
            QVERIFY(QFile::copy(tinyEncoder("vit") + file, folder + file));
        }
        QCOMPARE(installed(embed).json["scored"], 30);

        // The cache's link to them must not outlast them.
        QVERIFY(QDir(folder).removeRecursively());
        VERIFY_HAS(installed(embed).err, "is not on this machine");
    }

    void theHeadersIncludeOnlyEachOther()
    {
        const QString root = m_shell.path("prefix/include/kindred") + '/';
        int includes = 0;
        for (const auto& header : QDirListing(root, QDirListing::IteratorFlag::Recursive |
                                                        QDirListing::IteratorFlag::FilesOnly)) {
            const QString text =
                m_shell.read(QDir(m_shell.path()).relativeFilePath(header.filePath()));
            for (const auto& match : QRegularExpression("#include \"(.*)\"").globalMatch(text)) {
                QVERIFY2(QFile::exists(root + match.captured(1)), qPrintable(match.captured(1)));
                ++includes;
            }
        }
        QCOMPARE_GT(includes, 10);
    }

    void anOutsidePluginBuildsAndRunsAsTheManualSays()
    {
        LONG_FORM_ONLY();
        const ScopedVariable path("PATH", m_shell.path("prefix/bin:") +
                                              QFileInfo(KINDRED_CMAKE).path() + ':' +
                                              qgetenv("PATH"));
        const ScopedVariable prefix("CONDA_PREFIX", m_shell.path("prefix"));
        const ScopedVariable libraries("CMAKE_PREFIX_PATH", KINDRED_PREFIX_PATH);
        const ScopedVariable compiler("CXX", KINDRED_COMPILER);
        const Outcome built =
            m_shell.start("bash", {"-ec", "PATH=$CONDA_PREFIX/bin:$PATH\n" +
                                              blocksOf("docs/plugins.md", "sh").join("")});
        QVERIFY2(built.status == 0, qPrintable(built.out + built.err));
        QCOMPARE_GE(m_shell.read("scores.csv").split('\n').first(11).join().count("Bag/"), 8);

        m_shell.write("more/broken.so", "no library");
        const ScopedVariable plugins("KINDRED_PLUGIN_PATH", m_shell.path("more"));
        const Outcome listed = installed("methods --json");
        VERIFY_HAS(listed.out, "plugins/median.so");
        VERIFY_HAS(listed.json["problems"][0].toString(), "broken.so");
        const Outcome found = installed("find tiles --positives picks.txt --method median "
                                        "--encoder tiny --model m --out run.csv --json");
        QCOMPARE(found.json["method"], "median");
        VERIFY_HAS(found.err, "broken.so");
        // Its model needs no plugin.
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        QCOMPARE(m_shell.run("score m tiles --out again.csv").status, 0);
        COMPARE_NEAR(m_shell.scores("again.csv").first(), m_shell.scores("run.csv").first(), 1e-4);
    }

    void theShellCompletesCommandsOptionsAndMethods()
    {
        QCOMPARE(completions({"sc"}), "score");
        QCOMPARE(completions({"export", "p.kindred", "--fi"}), "--fiftyone");
        QCOMPARE(completions({"find", "--method", "p"}), "pusb pubn");
        QCOMPARE(completions({"find", "ti"}), "");
    }

    void theManPageAndTheManualHaveEveryOption()
    {
        const QString page = m_shell.read("prefix/share/man/man1/kindred.1").replace("\\-", "-");
        const QString manual = m_shell.read("prefix/share/doc/kindred/docs/commands.md");
        const QStringList commands =
            completions({""}).split(' ').filter(QRegularExpression("^\\w"));
        QCOMPARE(commands.size(), 14);
        for (const QString& command : commands) {
            VERIFY_HAS(page, "kindred " + command);
            for (const QString& option : completions({command, "--"}).split(' ')) {
                QVERIFY2(page.contains(option) && manual.contains(option), qPrintable(option));
            }
        }
    }
};

KINDRED_SUITE(InstallTest)

} // namespace kindred::test

#include "installtest.moc"
