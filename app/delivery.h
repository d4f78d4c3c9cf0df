#pragma once

// The options that say what becomes of a run, which several commands share.

#include "arguments.h"

#include "batch/batch.h"

namespace kindred {

/// An option for each output, and --note.
void addOutputOptions(Arguments& arguments, const QList<Output>& outputs);
Result<ExportRequest> exportsFrom(const Arguments& arguments, const QList<Output>& outputs);

/// --project, and those for scores and a report. A command that `trains` has --model and --overrule
/// too.
void addDeliveryOptions(Arguments& arguments, bool trains);
Result<Delivery> deliveryFrom(const Arguments& arguments, bool trains);

/// --group-by, and its value: a word, or the full path of a list. Empty if it is not given.
void addGroupOption(Arguments& arguments);
Result<std::optional<QString>> groupByFrom(const Arguments& arguments);

/// --fail-on-drift, --min-share, --max-flagged and --false-flags.
void addAlarmOptions(Arguments& arguments);

/// What those options ask for.
struct Alarm {
    /// The least shifted share that should fail the command. Empty if none should.
    std::optional<double> minShare{};
    std::optional<qint64> maxFlagged{};
    std::optional<double> falseFlags{};

    static Result<Alarm> from(const Arguments& arguments);
    /// Fails if the outcome is one that should fail the command.
    Result<> sound(const BatchOutcome& outcome) const;
};

} // namespace kindred
