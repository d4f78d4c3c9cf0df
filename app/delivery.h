#pragma once

// The options that say what becomes of a run, which several commands share.

#include "arguments.h"

#include "workflows/batch.h"

namespace kindred {

/// An option for each output, and --note.
void addOutputOptions(Arguments& arguments, const QList<Output>& outputs);
Result<ExportRequest> exportsFrom(const Arguments& arguments, const QList<Output>& outputs);

/// --project, and those for scores, a report and, if it `trains`, a model.
void addDeliveryOptions(Arguments& arguments, bool trains);
Result<Delivery> deliveryFrom(const Arguments& arguments, bool trains);

/// --fail-on-drift and --min-share.
void addAlarmOptions(Arguments& arguments);
/// The least shifted share that should fail the command. Empty if none should.
Result<std::optional<double>> alarmShare(const Arguments& arguments);
Result<> soundAlarm(const Run& run, std::optional<double> leastShare);

} // namespace kindred
