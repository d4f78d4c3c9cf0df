#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "delivery.h"
#include "results/measures.h"
#include "results/wording.h"
#include "runreport.h"

#include "base/errors.h"
#include "base/words.h"
#include "dataset/lists/coco.h"
#include "dataset/sample.h"
#include "dataset/truth.h"
#include "pipeline/learn.h"
#include "pipeline/runassets.h"
#include "pipeline/settingscheck.h"
#include "platform/locations.h"
#include "runoptions.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Declares the options that find, drift and demo share, and reads the words. False after --help.
Result<bool> parseRun(Arguments& arguments, const QStringList& words, const MethodRegistry& methods,
                      Task task)
{
    const RunSettings defaults = RunSettings::defaults(task);
    printWarnings(methods.problems());
    QStringList names;
    const QString help = describeOptions(u"Options of the encoder"_s, encoderOptions()) +
                         u"\nkindred methods NAME lists the options of a method."_s;
    for (const auto& method : methods.methods()) {
        names << QString::fromStdString(method->info().name);
    }
    arguments.add(u"prior"_s, u"X"_s,
                  u"The share of the pool that is %1: 0.02, 2% or \"1 in 50\". The default, "
                  "auto, estimates it."_s.arg(sideName(task, Label::Positive)));
    arguments.add(u"method"_s, u"M"_s,
                  u"%1. The default is %2."_s.arg(names.join(u", "_s), defaults.method));
    arguments.addEncoderOptions(defaults.encoder.name);
    arguments.add(u"seed"_s, u"N"_s,
                  u"Seed of the random choices in training. The default is 0."_s);
    addGroupOption(arguments);
    addDeliveryOptions(arguments, true);
    return arguments.parse(words, help);
}

Result<BatchRun> requestFrom(const Arguments& arguments, const MethodRegistry& methods, Task task)
{
    RunSettings settings = RunSettings::defaults(task);
    if (arguments.has(u"method"_s)) {
        settings.method = arguments.value(u"method"_s);
    } else if (arguments.value(u"encoder"_s) == kNoEncoder) {
        // Drift's usual method trains no network.
        settings.method = RunSettings().method;
    }
    if (const QString text = arguments.value(u"prior"_s);
        arguments.has(u"prior"_s) && text != "auto"_L1) {
        TRY_ASSIGN(const auto prior, parsePrior(text));
        settings.prior = prior;
    }
    if (arguments.has(u"seed"_s)) {
        bool whole = false;
        settings.seed = arguments.value(u"seed"_s).toUInt(&whole);
        if (!whole) {
            return misuse("--seed takes a whole number from 0 to 4294967295, not \"%1\".",
                          arguments.value(u"seed"_s));
        }
    }
    TRY_ASSIGN(const auto& method, methods.find(settings.method));
    TRY_ASSIGN(BatchRun request, batchRunFrom(arguments, settings, method->info().options));
    if (!arguments.has(u"encoder"_s)) {
        request.settings.encoder.name = usualEncoderFor(*method, task);
    }
    return request;
}

/// `examples` is the option that names the picks or the reference.
Result<BatchOutcome> runAndPrint(const Arguments& arguments, const MethodRegistry& methods,
                                 Task task, const QString& examples, const Alarm& alarm = {})
{
    TRY_ASSIGN(BatchRun request, requestFrom(arguments, methods, task));
    request.pool = arguments.operand();
    request.settings.falseFlags = alarm.falseFlags.value_or(kDefaultFalseFlags);
    request.positives = arguments.values(examples);
    request.settings.words =
        task == Task::Find ? arguments.value(u"words"_s).simplified() : QString();
    if (!request.settings.words.isEmpty() && !arguments.has(u"encoder"_s)) {
        const bool hasPicks = !request.positives.isEmpty() || arguments.has(u"project"_s);
        request.settings.encoder.name = hasPicks ? kBestEncoder : kWordEncoder;
    }
    request.delivery.truthFile = arguments.value(u"truth"_s);
    request.delivery.conceptName =
        arguments.value(task == Task::Find ? u"concept"_s : u"reference-name"_s);
    TRY_ASSIGN(request.featureFiles, featureFilesFrom(arguments));
    request.settings.detections = task == Task::Find ? detectionsFrom(arguments) : QString();
    if (!request.settings.words.isEmpty() && !request.featureFiles.isEmpty()) {
        return usageError("Words need an encoder, so --words cannot go with --features.");
    }
    TRY_ASSIGN(const BatchOutcome& outcome, batchRun(request, methods, Console().job()));
    printRun(outcome, arguments);
    return outcome;
}

/// Runs Find on a part of its sample, so that a newcomer has a result within seconds. The whole run
/// then finds those images in the cache.
Result<> printFirstLook(const RunSettings& settings, const MethodRegistry& methods)
{
    constexpr qsizetype kOneIn = 8;
    TRY_ASSIGN(const Sample& sample, bundledSample(Task::Find));
    TRY_ASSIGN(const Scan& scan, scanFolder(sample.pool, {}));
    LearnRequest request{{}, {}, settings};
    for (qsizetype i = 0; i < scan.images.size(); ++i) {
        if (sample.examples.contains(scan.images[i].path())) {
            request.picks << scan.images[i];
        } else if (i % kOneIn == 0) {
            request.pool << scan.images[i];
        }
    }
    FileHashes hashes;
    TRY_ASSIGN(const Run& run, learn(request, methods, hashes, Console(Console::Log::Lines).job()));
    if (const auto quality =
            measureRun(run, truthFromFolders(request.pool, sample.truth.folders))) {
        printNote(u"A first look at %1 of them ranks the sandals with an average precision of %2. "
                  "Now for the rest."_s.arg(request.pool.size())
                      .arg(quality->averagePrecision, 0, 'f', 3));
    }
    return run.training.ending == Ending::Stopped ? stopped() : Result<>();
}

Result<RunReport> runSample(BatchRun request, const MethodRegistry& methods)
{
    TRY_ASSIGN(const Sample& sample, bundledSample(request.settings.task));
    request.pool = sample.pool;
    request.positives = sample.examples;
    request.delivery.truthFile = sample.truth.file;
    TRY_ASSIGN(BatchOutcome outcome,
               batchRun(request, methods, Console(Console::Log::Lines).job()));
    if (sample.truth.file.isEmpty()) {
        outcome.quality =
            measureRun(outcome.findings.run, truthFromFolders(itemsOf(outcome.findings.run.images),
                                                              sample.truth.folders));
    }
    return reportRun(outcome);
}

} // namespace

Result<> findCommand(const QStringList& words)
{
    const MethodRegistry methods(pluginFolders());
    Arguments arguments(
        u"find"_s, u"POOL"_s,
        u"Ranks the images under the folder POOL by how like your picks they are."_s);
    setCommonRunOptions(
        arguments,
        {{u"--positives <P>"_s, u"The picks: a folder, a list of paths or one image."_s},
         {u"--words <TEXT>"_s, u"What you want, in words, with picks or without."_s},
         {u"--prior <X>"_s, u"The share that is wanted, such as 2%, if you know it."_s}});
    arguments.add(u"positives"_s, u"P"_s,
                  u"The picks: a folder, a text or CSV list of paths, boxes as COCO JSON, or one "
                  u"image. May be repeated."_s);
    arguments.add(
        u"words"_s, u"TEXT"_s,
        u"What you want, in words, with picks or without. The default encoder is then %1, or with picks or a project %2."_s
            .arg(kWordEncoder, kBestEncoder));
    arguments.add(u"truth"_s, u"FILE.csv"_s,
                  u"Known answers (path,label), only to measure the result."_s);
    arguments.add(
        u"concept"_s, u"NAME"_s,
        u"With --project: the concept to add the run to. The default is the first. With a COCO file: the category that is wanted."_s);
    addDetectionsOption(arguments);
    addFeaturesOption(arguments);
    if (const auto proceed = parseRun(arguments, words, methods, Task::Find);
        !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const bool startsFromDetections =
        !arguments.has(u"positives"_s) && arguments.value(u"words"_s).simplified().isEmpty();
    if (startsFromDetections && arguments.has(u"model"_s) && arguments.has(u"detections"_s) &&
        !arguments.has(u"project"_s)) {
        return usageError("A model is learned from picks or words, so --model needs one of those.");
    }
    if (startsFromDetections && detectionsFrom(arguments).isEmpty()) {
        return usageError("--positives is missing: name a folder or list of the images you want, "
                          "or describe them with --words.");
    }
    if (!arguments.has(u"positives"_s) && arguments.has(u"maps"_s) &&
        !arguments.has(u"project"_s)) {
        return usageError("Heat maps are learned from picks, so --maps needs --positives.");
    }
    if (arguments.has(u"concept"_s) && !arguments.has(u"project"_s) &&
        std::ranges::none_of(arguments.values(u"positives"_s), isCocoFile)) {
        return usageError("--concept has no effect without --project.");
    }
    TRY(runAndPrint(arguments, methods, Task::Find, u"positives"_s));
    return {};
}

Result<> driftCommand(const QStringList& words)
{
    const MethodRegistry methods(pluginFolders());
    Arguments arguments(u"drift"_s, u"POOL"_s,
                        u"Says whether the images under the folder POOL have shifted from a "
                        "reference, how many, which and how."_s);
    setCommonRunOptions(
        arguments, {{u"--reference <R>"_s, u"The trusted images: a folder or a list of paths."_s},
                    {u"--fail-on-drift"_s, u"Exit with status 3 if drift is found."_s},
                    {u"--false-flags <X>"_s, u"The share of sound images that may be flagged."_s}});
    arguments.add(u"reference"_s, u"R"_s,
                  u"The trusted images: a folder, or a text or CSV list of paths. Required. May be "
                  "repeated."_s);
    arguments.add(
        u"reference-name"_s, u"NAME"_s,
        u"With --project: which of its references to add the run to. The default is the one that has these folders, else a new one."_s);
    addFeaturesOption(arguments);
    addAlarmOptions(arguments);
    arguments.add(u"truth"_s, u"FILE.csv"_s,
                  u"Known answers (path,label, with 1 for shifted), only to measure the result."_s);
    if (const auto proceed = parseRun(arguments, words, methods, Task::Drift);
        !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    if (!arguments.has(u"reference"_s)) {
        return usageError("--reference is missing: name a folder or list of the images you trust.");
    }
    if (arguments.has(u"reference-name"_s) && !arguments.has(u"project"_s)) {
        return usageError("--reference-name has no effect without --project.");
    }
    TRY_ASSIGN(const Alarm& alarm, Alarm::from(arguments));
    TRY_ASSIGN(const BatchOutcome& outcome,
               runAndPrint(arguments, methods, Task::Drift, u"reference"_s, alarm));
    return alarm.sound(outcome);
}

Result<> demoCommand(const QStringList& words)
{
    const MethodRegistry methods(pluginFolders());
    Arguments arguments(u"demo"_s, {},
                        u"Runs Find and Drift on the bundled sample, and measures the results. "
                        "Drift takes only --encoder, --device and --seed from the options."_s);
    if (const auto proceed = parseRun(arguments, words, methods, Task::Find);
        !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    TRY_ASSIGN(const auto request, requestFrom(arguments, methods, Task::Find));
    const bool asJson = arguments.has(u"json"_s);
    printNote(
        u"Find: looking for sandals among 2,000 Fashion-MNIST images. The first run downloads "
        "the encoders and embeds the images."_s);
    if (!request.settings.encoder.trainsNetwork()) {
        TRY(printFirstLook(request.settings, methods));
    }
    TRY_ASSIGN(auto found, runSample(request, methods));
    if (!asJson) {
        print(found.text + u'\n');
    }

    BatchRun second{{}, {}, RunSettings::defaults(Task::Drift)};
    second.settings.seed = request.settings.seed;
    second.settings.encoder.device = request.settings.encoder.device;
    if (arguments.has(u"encoder"_s)) {
        second.settings.encoder = request.settings.encoder;
    }
    printNote(u"Drift: comparing 450 images from three cameras, two of them faulty, with 400 sound "
              "ones."_s);
    TRY_ASSIGN(const RunReport& drifted, runSample(second, methods));
    found.json[u"drift_part"_s] = drifted.json;
    asJson ? print(found.json) : print(drifted.text);
    return {};
}

} // namespace kindred
