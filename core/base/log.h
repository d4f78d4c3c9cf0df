#pragma once

// The log, by category, and assertions. Nothing is logged until one of the sinks is started.

#include <QLoggingCategory>

#include <source_location>

namespace kindred {

Q_DECLARE_LOGGING_CATEGORY(logFeatures)
Q_DECLARE_LOGGING_CATEGORY(logPipeline)
Q_DECLARE_LOGGING_CATEGORY(logProject)
Q_DECLARE_LOGGING_CATEGORY(logSession)

/// From now on, the categories' lines go to stderr.
void logToStderr();
/// From now on, they and Qt's own messages are added to this file, in a folder that exists. A file
/// that has grown large is first renamed to end in ".old".
void logToFile(const QString& path);

/// Ends the program, in every kind of build, where going on would give a wrong result. It is for
/// what only a fault in Kindred can break, and never for bad input.
inline void assertThat(bool holds, const char* invariant,
                       std::source_location where = std::source_location::current())
{
    if (!holds) {
        qFatal("Kindred has a fault, at %s:%u. This should hold: %s.", where.file_name(),
               where.line(), invariant);
    }
}

} // namespace kindred
