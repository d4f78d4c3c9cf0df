#include "arguments.h"

#include "console.h"

#include "base/errors.h"
#include "bench/benchmarks.h"
#include "program.h"

#include <QApplication>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kMaxSeeds = 100;

/// Returns their names.
QStringList addTableOptions(Arguments& arguments)
{
    arguments.add(u"seeds"_s, u"N"_s, u"For the paper's tables: runs of each row."_s);
    arguments.add(u"validate"_s, {},
                  u"For those: measure on a sixth of the training images, to choose settings."_s);
    arguments.add(u"method"_s, u"M"_s, u"For those and drift-scores: run only this method."_s);
    arguments.add(u"set"_s, u"name=value"_s,
                  u"For those: set an option of every method. May be repeated."_s);
    arguments.add(u"plots"_s, u"DIR"_s, u"For rates and sweeps: write plots into this folder."_s);
    return {u"seeds"_s, u"validate"_s, u"method"_s, u"set"_s, u"plots"_s};
}

Result<PaperOptions> tableOptionsFrom(const Arguments& arguments)
{
    PaperOptions options{.validate = arguments.has(u"validate"_s),
                         .method = arguments.value(u"method"_s),
                         .plots = arguments.value(u"plots"_s)};
    if (arguments.has(u"seeds"_s)) {
        options.seeds = arguments.value(u"seeds"_s).toInt();
        if (options.seeds < 1 || options.seeds > kMaxSeeds) {
            return misuse("--seeds takes a whole number from 1 to 100, not \"%1\".",
                          arguments.value(u"seeds"_s));
        }
    }
    TRY_ASSIGN(const Settings& settings, arguments.settings());
    options.settings = settings;
    return options;
}

Result<> runBenchmark(const QStringList& words)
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
    const QStringList tableOptions = addTableOptions(arguments);
    if (const auto proceed = arguments.parse(words, help); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const qsizetype index = names.indexOf(arguments.operand());
    if (index < 0) {
        return misuse("Unknown benchmark \"%1\": use %2.", arguments.operand(),
                      names.join(u", "_s));
    }
    const Benchmark benchmark = benchmarks()[index];
    for (const QString& option : tableOptions) {
        if (benchmark.runTable == nullptr && arguments.has(option)) {
            return misuse("--%1 is for the paper's tables, not for %2.", option, benchmark.name);
        }
    }
    TRY_ASSIGN(const PaperOptions& options, tableOptionsFrom(arguments));
    TRY_ASSIGN(const auto report, benchmark.runTable == nullptr
                                      ? benchmark.run(Console().job())
                                      : benchmark.runTable(options, Console().job()));
    if (arguments.has(u"json"_s)) {
        print(report.json);
    } else {
        print(report.text);
    }
    return {};
}

} // namespace
} // namespace kindred

int main(int argc, char** argv)
{
    return kindred::runProgram([&] {
        const QStringList words(argv + 1, argv + argc);
        // Qt would take some words for its own.
        argc = 1;
        // Plots are drawn by widgets, and some benchmarks drive the window.
        if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
            kindred::drawOffScreen();
        }
        const QApplication application(argc, argv);
        return kindred::runBenchmark(words);
    });
}
