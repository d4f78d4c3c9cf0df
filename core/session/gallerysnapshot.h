#pragma once

#include "pipeline/catalog.h"
#include "results/ranking.h"

namespace kindred {

/// All that decides which images a view lists, as it stood at one moment. It is cheap to make, and
/// any thread may read it.
struct GallerySnapshot {
    Task task = Task::Find;
    QStringList roots;
    Items pool;
    Labels labels;
    QStringList referenceFolders;

    Ranking ranking;
    std::shared_ptr<const Catalog> catalog;
    ItemMap<QDate> dates;
    /// Empty outside Sort.
    SortLabels classes{};
};

} // namespace kindred
