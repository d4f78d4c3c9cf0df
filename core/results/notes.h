#pragma once

#include "results/run.h"

namespace kindred {

/// Something to know about a result.
struct Note {
    QString text;
    /// Whether the result may be wrong or incomplete for it.
    bool serious = false;
};

/// The run's warnings, with those that mean most for its result first. It leaves out what the
/// answer itself says.
QList<Note> notesOf(const Run& run);

} // namespace kindred
