#pragma once

#include "results/run.h"

namespace kindred {

/// "k=5, recipe=paper".
QString describeSettings(const Settings& settings);

/// Each fact's name and value. Every run has the same names.
using RunSheet = QList<std::pair<QString, QString>>;

/// A run's options, labels and figures.
RunSheet sheetOf(const RunSummary& run);

/// An image's scores in two runs.
struct Flip {
    ItemId item;
    double before = 0;
    double after = 0;
};

/// The images that both runs scored, and that only `run` puts at or above its threshold. Those
/// whose scores differ most come first.
QList<Flip> gainedOver(const Run& run, const Run& other);

} // namespace kindred
