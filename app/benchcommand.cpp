#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "bench/benchmarks.h"

using namespace Qt::StringLiterals;

namespace kindred {

Result<> benchCommand(const QStringList& words)
{
    QStringList names;
    QString help = u"\nBenchmarks:\n"_s;
    for (const Benchmark& benchmark : benchmarks()) {
        names << benchmark.name;
        help += u"  %1  %2\n"_s.arg(benchmark.name.leftJustified(14), benchmark.help);
    }
    Arguments arguments(
        u"bench"_s, u"NAME"_s,
        u"Measures Kindred beside a peer, on the image sets in KINDRED_TEST_DATA."_s);
    if (const auto proceed = arguments.parse(words, help); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const qsizetype index = names.indexOf(arguments.operand());
    if (index < 0) {
        return misuse("Unknown benchmark \"%1\": use %2.", arguments.operand(),
                      names.join(u", "_s));
    }
    const auto report = benchmarks()[index].run(Console().job());
    return report.transform([&](const BenchReport& result) {
        if (arguments.has(u"json"_s)) {
            print(result.json);
        } else {
            print(result.text);
        }
    });
}

} // namespace kindred
