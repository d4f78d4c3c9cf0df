#pragma once

#include "dataset/item.h"
#include "features/encoderchoice.h"

namespace kindred {

/// Files and features that are made up, to try Kindred at a size that would take hours to embed.
/// Each file is a small JPEG with contents of its own. Its features are drawn around one of 200
/// kinds, which its name gives, and have nothing to do with its pixels. One file in 50 is a
/// near-copy of the one before.
struct GeneratedPool {
    /// A quarter of it has shifted from the reference.
    QString pool;
    /// A tenth the size.
    QString reference;

    /// Whether a file is of the four kinds that Find looks for, and whether it has shifted.
    static bool isWanted(ItemId item);
    static bool isShifted(ItemId item);
};

/// Writes them under `folder`, and their features for each of `encoders` into the cache at
/// `cacheRoot`. What an earlier call left there is used again.
Result<GeneratedPool> generatePool(const QString& folder, qsizetype size,
                                   const std::vector<ResolvedEncoder>& encoders,
                                   const QString& cacheRoot, const Job& job);

} // namespace kindred
