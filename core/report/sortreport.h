#pragma once

// What a report and a command say of a run of Sort.

#include "report/findings.h"
#include "report/htmlreport.h"

namespace kindred {

/// "Kindred sorts 410 of them into 3 classes, and 590 are none of these."
void answerSort(const Findings& findings, ReportSummary& summary);

/// The classes with their counts, the close calls, and what any truth measures.
QList<Report::Table> tablesOfSort(const Findings& findings);

/// Unlabeled images of the run that a gallery of the report shows.
struct SortGallery {
    QString title;
    QString text;
    ImageIndices images;
    /// The score of each for the gallery's class. Empty for a cluster.
    QList<double> scores{};
};

/// Up to `size` images for each class and each unnamed cluster.
QList<SortGallery> galleriesOfSort(const Findings& findings, qsizetype size);

} // namespace kindred
