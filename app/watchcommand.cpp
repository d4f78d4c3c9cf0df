#include "commands.h"

#include "arguments.h"
#include "base/errors.h"
#include "base/words.h"
#include "console.h"
#include "delivery.h"
#include "models/modelfolder.h"
#include "pipeline/settingscheck.h"
#include "platform/files.h"
#include "watch/acceptance.h"
#include "watch/recordfile.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kCommandMilliseconds = 60'000;

void addWatchOptions(Arguments& arguments)
{
    arguments.add(u"project"_s, u"FILE.kindred"_s,
                  u"The project that keeps the record. It is made if it is not there."_s);
    arguments.add(
        u"once"_s, {},
        u"Score what has come since the last time, and end. The status is 3 if an alarm was raised or still stands."_s);
    arguments.add(u"on-alarm"_s, u"COMMAND"_s,
                  u"Run this for each alarm, with the event on its standard input."_s);
    arguments.add(u"on-hit"_s, u"COMMAND"_s, u"The same for each hit or flagged image."_s);
    arguments.add(u"false-alarm-every"_s, u"N"_s,
                  u"At most one false alarm of drift in N images; %1 by default."_s.arg(
                      kDefaultImagesPerFalseAlarm));
    arguments.add(u"false-flags"_s, u"X"_s,
                  u"The share of sound images that may be flagged, in place of the model's own."_s);
    arguments.add(u"silence"_s, u"TIME"_s,
                  u"Raise an alarm if no file comes for this long, such as 10min."_s);
    arguments.add(u"all"_s, {},
                  u"Print a line for every image, and not only for hits and flags."_s);
    arguments.add(u"out"_s, u"FILE.csv"_s, u"At the end, write the whole record as a table."_s);
    arguments.add(
        u"accept"_s, {},
        u"Take the change that the standing alarm is about into the reference, and end."_s);
    arguments.add(u"revert"_s, {}, u"Take the last accepted change out again, and end."_s);
    arguments.add(u"device"_s, u"D"_s, u"auto (the default), cpu or cuda."_s);
}

Result<WatchRequest> watchRequestFrom(const Arguments& arguments)
{
    if (!arguments.has(u"project"_s)) {
        return usageError("--project is missing: name the file that keeps this watch's record.");
    }
    if (arguments.has(u"accept"_s) && arguments.has(u"revert"_s)) {
        return usageError("--accept and --revert cannot go together.");
    }
    for (const QString& option : {u"false-alarm-every"_s, u"false-flags"_s}) {
        if (arguments.has(option) && taskOfModel(arguments.operand(0)) == Task::Find) {
            return misuse("--%1 needs a Drift model, and %2 is not one.", option,
                          arguments.operand(0));
        }
    }
    WatchRequest request{.model = {arguments.operand(0), {}},
                         .folder = arguments.operand(1),
                         .project = arguments.value(u"project"_s),
                         .once = arguments.has(u"once"_s),
                         .reportsAll = arguments.has(u"all"_s)};
    TRY_ASSIGN(request.settings, WatchSettings::parse(arguments.value(u"false-alarm-every"_s),
                                                      arguments.value(u"silence"_s)));
    TRY_ASSIGN(request.model.device, arguments.device());
    if (arguments.has(u"false-flags"_s)) {
        TRY_ASSIGN(request.model.falseFlags, parseFalseFlags(arguments.value(u"false-flags"_s)));
    }
    if (const QString out = arguments.value(u"out"_s); arguments.has(u"out"_s)) {
        TRY(out.endsWith(u".csv", Qt::CaseInsensitive) && !isSameFile(out, request.project)
                ? checkWritable(out)
                : misuse("--out takes a file of its own whose name ends in .csv, not \"%1\".",
                         out));
    }
    return request;
}

/// The command is the user's own line, and nothing is ever added to it.
void runWithEvent(const QString& command, const WatchEvent& event)
{
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    // The standard output is kept for events.
    process.start(u"/bin/sh"_s, {u"-c"_s, u"exec >&2\n"_s + command});
    process.write(QJsonDocument(event.json).toJson(QJsonDocument::Compact) + '\n');
    process.closeWriteChannel();
    if (!process.waitForFinished(kCommandMilliseconds)) {
        process.kill();
        process.waitForFinished();
        printWarnings(
            {u"The command \"%1\" did not end within a minute, and was stopped."_s.arg(command)});
    } else if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        printWarnings({u"The command \"%1\" failed with the status %2."_s.arg(
            command, QString::number(process.exitCode()))});
    }
}

Result<> reportEvent(const Arguments& arguments, const WatchEvent& event)
{
    print(event.json);
    const bool hit = event.kind() == "hit"_L1 || event.kind() == "flag"_L1;
    if (const QString option = hit ? u"on-hit"_s : u"on-"_s + event.kind();
        (hit || event.kind() == "alarm"_L1) && arguments.has(option)) {
        runWithEvent(arguments.value(option), event);
    }
    return checkPrinted();
}

Result<> finishWatch(const Arguments& arguments, const WatchRequest& request,
                     const WatchOutcome& outcome)
{
    const WatchState& state = outcome.watch.state;
    const QStringList standing = state.alarmCauses();
    print(WatchEvent::make(u"summary"_s, outcome.watch,
                           {{u"scored"_s, outcome.scored},
                            {u"waiting"_s, outcome.waiting},
                            {u"images"_s, state.images},
                            {u"flagged"_s, state.flagged},
                            {u"skipped"_s, state.skipped},
                            {u"alarms"_s, QJsonArray::fromStringList(standing)}}));
    if (arguments.has(u"out"_s)) {
        TRY_ASSIGN(const Project project, Project::reopen(request.project));
        TRY(writeWatchRecord(arguments.value(u"out"_s), WatchLedger(project), outcome.watch));
    }
    if (!request.once || (standing.isEmpty() && outcome.alarms == 0)) {
        return {};
    }
    const QString message = standing.isEmpty()
                                ? u"There was an alarm, which has ended since."_s
                                : u"An alarm stands: %1."_s.arg(standing.join(u", "_s));
    return std::unexpected(Error{Error::Kind::Alarm, message.toStdString()});
}

} // namespace

Result<> watchCommand(const QStringList& words)
{
    Arguments arguments(
        u"watch"_s, u"MODEL_DIR FOLDER"_s,
        u"Scores each image that arrives under FOLDER with an exported model, and prints a line of JSON for each event. A Drift model raises an alarm when the images change."_s);
    addWatchOptions(arguments);
    TRY_ASSIGN(const bool proceed, arguments.parse(words));
    if (!proceed) {
        return {};
    }
    TRY_ASSIGN(const WatchRequest request, watchRequestFrom(arguments));
    Console console;
    // Progress would get in between the events.
    const Job job{.stop = console.job().stop, .tell = printNote};
    if (arguments.has(u"accept"_s) || arguments.has(u"revert"_s)) {
        TRY_ASSIGN(const QJsonObject event,
                   (arguments.has(u"accept"_s) ? acceptChange : revertChange)(request, job));
        print(event);
        return {};
    }
    TRY_ASSIGN(const WatchOutcome outcome,
               watchFolder(request, std::bind_front(reportEvent, std::cref(arguments)), job));
    return finishWatch(arguments, request, outcome);
}

} // namespace kindred
