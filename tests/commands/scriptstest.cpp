#include "support/pictures.h"
#include "support/shell.h"
#include "support/suite.h"

namespace kindred::test {

/// The shell scripts, with stand-ins for a cluster and a driver.
class ScriptsTest : public QObject {
    Q_OBJECT

    static void addProgram(const Shell& shell, const QString& name, const QByteArray& script)
    {
        QFile::setPermissions(shell.write("bin/" + name, "#!/bin/sh\n" + script),
                              QFile::ReadOwner | QFile::ExeOwner);
    }

private Q_SLOTS:
    void anOldDriverMeansTheCpu()
    {
        const Shell shell;
        const ScopedVariable path("PATH", shell.path("bin") + ':' + qEnvironmentVariable("PATH"));
        const auto chosenFor = [&](const QByteArray& version) {
            addProgram(shell, "nvidia-smi",
                       "echo '| NVIDIA-SMI 1  Driver Version: 1  CUDA Version: " + version + " |'");
            return shell.start(
                "bash",
                {"-euc", R"(unset KINDRED_CUDA; source "$0"; choose_variant; echo "env$variant")",
                 sourcePath("packaging/setup.sh")});
        };
        const auto old = chosenFor("11.4");
        QCOMPARE(old.out, "env\n");
        VERIFY_HAS(old.err, "driver is too old");
        QCOMPARE(chosenFor("12.2").out, "env-cuda\n");
    }

    void shardsTakeThePreparationAndAgreeOnTheRange()
    {
        const Shell shell;
        // By itself, the shard with every second file would pass for 10 bits.
        for (int i = 0; i < 6; ++i) {
            shell.write(QString("pool/%1.png").arg(i),
                        savedWide(scene().scaled(40, 30), ".png", i % 2 == 0 ? 16 - i : i));
        }
        addProgram(shell, "sbatch",
                   "cat >job; for id in 0 1; do SLURM_ARRAY_TASK_ID=$id SLURM_CPUS_ON_NODE=1 bash "
                   "job; done");
        const ScopedVariable path("PATH", shell.path("bin") + ':' + qEnvironmentVariable("PATH"));
        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        for (const QString options : {"--crop bottom=8%", "--white=16383 --bands 3,2,1"}) {
            const auto submitted =
                shell.start("bash", QStringList{sourcePath("packaging/kindred-slurm")} +
                                        ("pool 2 --encoder tiny " + options).split(' '));
            QVERIFY2(submitted.status == 0, qPrintable(submitted.err));
            QCOMPARE(shell.runTiny("embed pool --json " + options).json["embedded"], 0);
        }
    }
};

KINDRED_SUITE(ScriptsTest)

} // namespace kindred::test

#include "scriptstest.moc"
