#include "delivery.h"

#include "base/errors.h"
#include "base/words.h"
#include "pipeline/grouping.h"
#include "pipeline/settingscheck.h"
#include "platform/paths.h"
#include "report/chosenimages.h"
#include "results/measures.h"
#include "results/wording.h"
#include "ui/charts/figures.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QList<Output> outputsOfRun(bool trains)
{
    const QList outputs{Output::Scores,       Output::Report,   Output::Maps,
                        Output::MegaDetector, Output::Sidecars, Output::Events};
    return trains ? outputs + QList{Output::ModelFolder} : outputs;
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

} // namespace

void addOutputOptions(Arguments& arguments, const QList<Output>& outputs)
{
    for (const Output output : outputs) {
        const OutputKind& kind = kindOf(output);
        const QString value = kind.isFolder() ? u"DIR"_s : kind.usualName;
        arguments.add(kind.option, kind.namings.isEmpty() ? value : u"NAMING"_s, kind.help);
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
    arguments.add(u"project"_s, u"FILE"_s,
                  u"Add the run to a new or existing project, whose labels then count too."_s);
    if (trains) {
        arguments.add(u"overrule"_s, {},
                      u"With --project: let the lists change labels that a person gave."_s);
    }
}

Result<Delivery> deliveryFrom(const Arguments& arguments, bool trains)
{
    const bool overrule = trains && arguments.has(u"overrule"_s);
    if (overrule && !arguments.has(u"project"_s)) {
        return usageError("--overrule has no effect without --project.");
    }
    TRY_ASSIGN(const ExportRequest& exports, exportsFrom(arguments, outputsOfRun(trains)));
    return Delivery{.projectFile = arguments.value(u"project"_s),
                    .exports = exports,
                    .draw = drawFigures,
                    .overrule = overrule};
}

void addGroupOption(Arguments& arguments)
{
    arguments.add(
        u"group-by"_s, u"G"_s,
        u"Which images belong together: auto (the default), folder, day, none, or a CSV list with the columns path and group."_s);
}

Result<std::optional<QString>> groupByFrom(const Arguments& arguments)
{
    if (!arguments.has(u"group-by"_s)) {
        return std::nullopt;
    }
    const QString value = arguments.value(u"group-by"_s);
    return checkGroupBy(value).transform(
        [&] { return std::optional(groupByNames().contains(value) ? value : normalPath(value)); });
}

void addAlarmOptions(Arguments& arguments)
{
    arguments.add(
        u"false-flags"_s, u"X"_s,
        u"The share of sound images that may be flagged for being odd. The default is 2%, or a saved model's own."_s);
    arguments.add(u"max-flagged"_s, u"N"_s,
                  u"Exit with status 3 if more images than this are flagged."_s);
    arguments.add(
        u"fail-on-drift"_s, {},
        u"Exit with status 3 if drift is found, and 4 if too few images could be read to tell."_s);
    arguments.add(u"min-share"_s, u"X"_s,
                  u"With --fail-on-drift: only if at least this share of the images is shifted."_s);
}

Result<Alarm> Alarm::from(const Arguments& arguments)
{
    Alarm alarm;
    if (const QString text = arguments.value(u"max-flagged"_s); arguments.has(u"max-flagged"_s)) {
        bool whole = false;
        alarm.maxFlagged = text.toUInt(&whole);
        if (!whole) {
            return misuse("--max-flagged takes a whole number from 0 upwards, not \"%1\".", text);
        }
    }
    if (arguments.has(u"false-flags"_s)) {
        TRY_ASSIGN(const auto share, parseFalseFlags(arguments.value(u"false-flags"_s)));
        alarm.falseFlags = share;
    }
    TRY_ASSIGN(const std::optional<double> share, alarmShare(arguments));
    alarm.minShare = share;
    return alarm;
}

Result<> Alarm::sound(const BatchOutcome& outcome) const
{
    const auto end = [](Error::Kind kind, const QString& message) {
        return std::unexpected(Error{kind, message.toStdString()});
    };
    const Run& run = outcome.findings.run;
    const Verdict verdict = run.isDrift() ? run.driftResult().verdict : Verdict();
    if (minShare && verdict.drift() && verdict.share.value >= *minShare) {
        return end(Error::Kind::Alarm, describeVerdict(run));
    }
    if (const qint64 flagged =
            maxFlagged ? chooseImages(outcome.findings, Which::Predicted, {}).size() : 0;
        flagged > maxFlagged.value_or(flagged)) {
        return end(Error::Kind::Alarm, u"Flagged: %1, which is more than %2."_s.arg(
                                           countText(flagged, u"image"_s), countText(*maxFlagged)));
    }
    if (const qsizetype skipped = skippedIn(run).size();
        minShare && 2 * skipped > run.images.size()) {
        return end(Error::Kind::Unchecked,
                   u"The batch could not be checked: %1 of its %2 could not be read."_s.arg(
                       countText(skipped), countText(run.images.size(), u"file"_s)));
    }
    if (minShare && verdict.answer == Verdict::Answer::TooFew) {
        return end(Error::Kind::Unchecked, describeVerdict(run));
    }
    return {};
}

} // namespace kindred
