#pragma once

#include "pipeline/catalog.h"
#include "results/ranking.h"

namespace kindred {

/// All that decides which images a view lists, as it stood at one moment. It is cheap to make, and
/// any thread may read it.
struct GallerySnapshot {
    Task task = Task::Find;
    QStringList roots;
    QStringList pool;
    Labels labels;
    QStringList referenceFolders;

    /// Its run has only its images, their logits and the threshold.
    Ranking ranking;
    std::shared_ptr<const Catalog> catalog;
    QHash<QString, QDate> dates;
};

} // namespace kindred
