#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "findreport.h"

#include "base/errors.h"
#include "base/locations.h"
#include "base/words.h"
#include "workflows/sample.h"
#include "workflows/truth.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Declares the options that find and demo share, and reads the words. False after --help.
Result<bool> parseRun(Arguments& arguments, const QStringList& words, const MethodRegistry& methods)
{
    printWarnings(methods.problems());
    QStringList names;
    QString help = describeOptions(u"Options of the encoder"_s, encoderOptions());
    for (const auto& method : methods.methods()) {
        const MethodInfo info = method->info();
        names << QString::fromStdString(info.name);
        help += describeOptions(u"Options of "_s + names.last(), info.options);
    }
    arguments.add(u"prior"_s, u"X"_s,
                  u"The share of the pool that you want: 0.02, 2% or \"1 in 50\". The default, "
                  "auto, estimates it."_s);
    arguments.add(u"method"_s, u"M"_s,
                  u"%1. The default is %2."_s.arg(names.join(u", "_s), FindSettings().method));
    arguments.addEncoderOptions();
    arguments.add(u"seed"_s, u"N"_s,
                  u"Seed of the random choices in training. The default is 0."_s);
    arguments.add(u"out"_s, u"scores.csv"_s, u"Write every image's score, best first."_s);
    arguments.add(u"project"_s, u"FILE"_s, u"Add the run to a new or existing project."_s);
    return arguments.parse(words, help);
}

Result<BatchFind> requestFrom(const Arguments& arguments, const MethodRegistry& methods)
{
    BatchFind request;
    request.projectFile = arguments.value(u"project"_s);
    request.scoresFile = arguments.value(u"out"_s);
    FindSettings& settings = request.settings;
    if (arguments.has(u"method"_s)) {
        settings.method = arguments.value(u"method"_s);
    }
    if (const QString text = arguments.value(u"prior"_s);
        arguments.has(u"prior"_s) && text != "auto"_L1) {
        const auto prior = parsePrior(text);
        if (!prior) {
            return passOn(prior);
        }
        settings.prior = *prior;
    }
    if (arguments.has(u"seed"_s)) {
        bool whole = false;
        settings.seed = arguments.value(u"seed"_s).toUInt(&whole);
        if (!whole) {
            return misuse("--seed takes a whole number from 0 to 4294967295, not \"%1\".",
                          arguments.value(u"seed"_s));
        }
    }
    return methods.find(settings.method)
        .and_then([&](const auto& method) {
            return arguments.encoder(method->info().options, settings.options);
        })
        .transform([&](const EncoderChoice& encoder) {
            settings.encoder = encoder;
            return request;
        });
}

Result<BatchFindOutcome> runOnConsole(const BatchFind& request, const MethodRegistry& methods)
{
    return batchFind(request, methods, Console().job());
}

} // namespace

Result<> findCommand(const QStringList& words)
{
    const MethodRegistry methods(pluginFolder());
    Arguments arguments(
        u"find"_s, u"POOL"_s,
        u"Ranks the images under the folder POOL by how like your picks they are."_s);
    arguments.add(u"positives"_s, u"P"_s,
                  u"The picks: a folder, a text or CSV list of paths, or one image. Required. May "
                  "be repeated."_s);
    arguments.add(u"truth"_s, u"FILE.csv"_s,
                  u"Known answers (path,label), only to measure the result."_s);
    if (const auto proceed = parseRun(arguments, words, methods); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    if (!arguments.has(u"positives"_s)) {
        return usageError("--positives is missing: name a folder or list of the images you want.");
    }
    return requestFrom(arguments, methods)
        .and_then([&](BatchFind request) {
            request.pool = arguments.operand();
            request.positives = arguments.values(u"positives"_s);
            request.truthFile = arguments.value(u"truth"_s);
            return runOnConsole(request, methods);
        })
        .transform(
            [&](const BatchFindOutcome& outcome) { printFind(outcome, arguments.has(u"json"_s)); });
}

Result<> demoCommand(const QStringList& words)
{
    const MethodRegistry methods(pluginFolder());
    Arguments arguments(u"demo"_s, {},
                        u"Runs Find on the bundled sample, and measures the result."_s);
    if (const auto proceed = parseRun(arguments, words, methods); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const auto sample = bundledSample();
    auto request = requestFrom(arguments, methods);
    if (!request || !sample) {
        return request ? passOn(sample) : passOn(request);
    }
    request->pool = sample->root;
    request->positives = sample->picks;
    printNote(u"Looking for sandals among 2,000 Fashion-MNIST images. The first run downloads the "
              "encoder and embeds them, which can take a few minutes."_s);
    return runOnConsole(*request, methods).transform([&](BatchFindOutcome outcome) {
        QStringList images;
        std::ranges::transform(outcome.run.images, std::back_inserter(images), &RunImage::path);
        outcome.quality = measureRun(outcome.run, truthFromFolders(images, {sample->wanted}));
        printFind(outcome, arguments.has(u"json"_s));
    });
}

} // namespace kindred
