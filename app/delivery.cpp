#include "delivery.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/plots/figures.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QList<Output> outputsOfRun(bool trains)
{
    return trains ? QList{Output::Scores, Output::Report, Output::ModelFolder}
                  : QList{Output::Scores, Output::Report};
}

} // namespace

void addOutputOptions(Arguments& arguments, const QList<Output>& outputs)
{
    for (const Output output : outputs) {
        const OutputKind& kind = kindOf(output);
        arguments.add(kind.option, kind.isFolder() ? u"DIR"_s : kind.usualName, kind.help);
    }
    arguments.add(u"note"_s, u"TEXT"_s,
                  u"A note for the reader of the report or the model card."_s);
}

Result<ExportRequest> exportsFrom(const Arguments& arguments, const QList<Output>& outputs)
{
    ExportRequest request{.note = arguments.value(u"note"_s)};
    for (const Output output : outputs) {
        if (const QString& option = kindOf(output).option; arguments.has(option)) {
            request.targets[output] = arguments.value(option);
        }
    }
    if (arguments.has(u"note"_s) && !request.targets.contains(Output::Report) &&
        !request.targets.contains(Output::ModelFolder)) {
        return usageError("--note has no effect without a report or a model to write it into.");
    }
    return request;
}

void addDeliveryOptions(Arguments& arguments, bool trains)
{
    addOutputOptions(arguments, outputsOfRun(trains));
    arguments.add(u"project"_s, u"FILE"_s, u"Add the run to a new or existing project."_s);
}

Result<Delivery> deliveryFrom(const Arguments& arguments, bool trains)
{
    return exportsFrom(arguments, outputsOfRun(trains))
        .transform([&](const ExportRequest& exports) {
            return Delivery{.projectFile = arguments.value(u"project"_s),
                            .exports = exports,
                            .draw = drawFigures};
        });
}

void addAlarmOptions(Arguments& arguments)
{
    arguments.add(u"fail-on-drift"_s, {}, u"Exit with status 3 if drift is found."_s);
    arguments.add(u"min-share"_s, u"X"_s,
                  u"With --fail-on-drift: only if at least this share of the images is shifted."_s);
}

Result<std::optional<double>> alarmShare(const Arguments& arguments)
{
    const bool armed = arguments.has(u"fail-on-drift"_s);
    if (!arguments.has(u"min-share"_s)) {
        return armed ? std::optional(0.0) : std::nullopt;
    }
    if (!armed) {
        return usageError("--min-share has no effect without --fail-on-drift.");
    }
    if (const auto share = parseShare(arguments.value(u"min-share"_s))) {
        return share;
    }
    return misuse("--min-share takes a share from 0 to 1, such as 0.05 or 5%, not \"%1\".",
                  arguments.value(u"min-share"_s));
}

Result<> soundAlarm(const Run& run, std::optional<double> leastShare)
{
    if (leastShare && run.shift->verdict.drift() && run.shift->verdict.share.value >= *leastShare) {
        return std::unexpected(Error{Error::Kind::Alarm, describeVerdict(run).toStdString()});
    }
    return {};
}

} // namespace kindred
