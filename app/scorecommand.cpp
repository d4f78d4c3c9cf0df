#include "commands.h"
#include "console.h"
#include "delivery.h"
#include "models/modelfolder.h"
#include "runreport.h"

#include "base/errors.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

std::vector<OptionSpec> scoreOptions()
{
    const std::vector<OptionSpec> all = encoderOptions();
    OptionSpec precision = *std::ranges::find(all, "precision", &OptionSpec::name);
    precision.help =
        "The number format of the encoder's products. auto is the model's own, or else fp32.";
    return {precision};
}

Result<BatchOutcome> score(const Arguments& arguments, const Alarm& alarm)
{
    TRY_ASSIGN(const auto groupBy, groupByFrom(arguments));
    TRY_ASSIGN(auto settings, arguments.settings(scoreOptions()));
    TRY_ASSIGN(const auto device, arguments.device());
    TRY_ASSIGN(Detail detail, arguments.detail());
    if (arguments.has(u"maps"_s) && std::exchange(detail, Detail::Patches) == Detail::Whole) {
        return usageError("--maps needs patches, so it cannot go with --detail whole.");
    }
    TRY_ASSIGN(Delivery delivery, deliveryFrom(arguments, false));
    delivery.truthFile = arguments.value(u"truth"_s);
    settings.emplace("precision", "auto");
    return batchScore({.model = arguments.operand(0),
                       .batches = {arguments.operand(1)},
                       .device = device,
                       .precision = settings.at("precision"),
                       .groupBy = groupBy,
                       .falseFlags = alarm.falseFlags,
                       .detail = detail},
                      delivery, Console().job());
}

} // namespace

Result<> scoreCommand(const QStringList& words)
{
    Arguments arguments(
        u"score"_s, u"MODEL_DIR FOLDER"_s,
        u"Scores the images under FOLDER with an exported model. A Drift model also says whether they have shifted."_s);
    addDeliveryOptions(arguments, false);
    addAlarmOptions(arguments);
    addGroupOption(arguments);
    arguments.add(u"truth"_s, u"FILE.csv"_s,
                  u"Known answers (path,label), only to measure the result."_s);
    arguments.addSettingOptions();
    if (const auto proceed =
            arguments.parse(words, describeOptions(u"Options of the encoder"_s, scoreOptions()));
        !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    TRY_ASSIGN(const Alarm& alarm, Alarm::from(arguments));
    if ((alarm.minShare || alarm.falseFlags) && taskOfModel(arguments.operand(0)) == Task::Find) {
        return misuse("%1 needs a Drift model, and %2 is a %3 model.",
                      alarm.minShare ? u"--fail-on-drift"_s : u"--false-flags"_s,
                      arguments.operand(0),
                      classesOfModel(arguments.operand(0)).isEmpty() ? u"Find"_s : u"Sort"_s);
    }
    TRY_ASSIGN(const BatchOutcome& outcome, score(arguments, alarm));
    printRun(outcome, arguments);
    return alarm.sound(outcome);
}

} // namespace kindred
