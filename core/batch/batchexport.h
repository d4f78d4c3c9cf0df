#pragma once

#include "methods/methodregistry.h"
#include "report/exporter.h"

namespace kindred {

struct BatchExport {
    QString projectFile;
    /// Without either, it is the question that the project opens on, and its newest run.
    std::optional<qint64> run{};
    QString conceptName{};
    ExportRequest exports{};
    DrawFigures draw{};
    /// In place of `conceptName`.
    bool ofSort = false;
};

struct BatchExportOutcome {
    Exported exported;
    /// 0 if there is none, or it could not be saved.
    qint64 run = 0;
    /// Whether that run was made for this export.
    bool retrained = false;
    QStringList warnings{};
    /// As `disclosuresOf`.
    QStringList disclosures{};
};

/// Unless a run is named, one that is older than the labels is made again first, and added to the
/// project. Nothing else in the project changes.
Result<BatchExportOutcome> batchExport(const BatchExport& request, const MethodRegistry& methods,
                                       const Job& job);

} // namespace kindred
