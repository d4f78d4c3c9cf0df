#pragma once

#include "arguments.h"
#include "batch/batch.h"

#include <QJsonObject>

namespace kindred {

/// A run's figures for a person and for a program.
struct RunReport {
    QString text;
    QJsonObject json;
};

/// Also prints the run's warnings and skipped files on stderr.
RunReport reportRun(const BatchOutcome& outcome);

/// Prints that as text, or as JSON under --json.
void printRun(const BatchOutcome& outcome, const Arguments& arguments);

} // namespace kindred
