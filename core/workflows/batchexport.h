#pragma once

#include "project/project.h"

namespace kindred {

struct BatchExport {
    QString projectFile;
    /// Without either, it is the question that the project opens on, and its newest run.
    std::optional<qint64> run{};
    QString conceptName{};
    /// Each may be empty.
    QString labelsFile{};
    QString scoresFile{};
};

/// What was written. A count is empty if its file was not asked for.
struct Exported {
    std::optional<qsizetype> labels;
    std::optional<qsizetype> scores;
    qint64 run = 0;
};

/// Changes nothing in the project.
Result<Exported> batchExport(const BatchExport& request);

/// In any case of letters. The error lists the concepts that there are.
Result<Question> conceptNamed(const Project& project, const QString& name);

} // namespace kindred
