// libFuzzer's entry points. KINDRED_FUZZ names the target, and the first argument the folder that
// gets its seeds.

#include "fuzz/targets.h"

#include "compute/device.h"
#include "platform/files.h"

#include <QCoreApplication>

namespace {

kindred::test::FuzzTarget& target()
{
    static auto chosen = kindred::test::fuzzTargets().at(qEnvironmentVariable("KINDRED_FUZZ"))();
    return chosen;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    kindred::shareCores();
    static int one = 1;
    static const QCoreApplication application(one, *argv);
    const QString corpus = QString::fromLocal8Bit(*argc > 1 ? (*argv)[1] : "");
    int number = 0;
    for (const QByteArray& seed : target().seeds) {
        std::ignore = kindred::writeFile(corpus + "/seed-" + QString::number(number++), seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    target().run(QByteArray(data, static_cast<qsizetype>(size)));
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
