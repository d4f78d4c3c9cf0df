#pragma once

#include "base/job.h"
#include "compute/label.h"
#include "compute/matrix.h"
#include "compute/result.h"
#include "dataset/item.h"

namespace kindred {

enum class ShiftKind : std::uint8_t {
    Mixed,     ///< EuroSAT, with every kind and level of corruption in equal parts.
    FaintBlur, ///< EuroSAT, blurred by 0.5 pixels.
    Strong,    ///< EuroSAT, with every kind of corruption at its highest level.
    Generated, ///< CIFAKE against CIFAR-10.
};

/// The files of a folder within an image set, in a random order that never changes.
Result<Items> imagesOf(const QString& set, const QString& folder = {});

/// The features that Drift's cases are drawn from. The two share no original.
struct DriftSet {
    Matrix clean;
    Matrix shifted;
};

/// Writes the corrupted images into the cache once, and embeds them with ViT-B/16 to `block`.
Result<DriftSet> driftSet(ShiftKind shift, int block, const Job& job);

/// Corrupted images of EuroSAT, and all its others. The two share no original.
struct StreamSet {
    Items clean;
    Items shifted;
};

Result<StreamSet> streamSet(ShiftKind shift);

/// A reference and a pool of 1,000 each, and up to 500 of each kind that are in neither.
struct DriftCase {
    Matrix reference;
    Matrix pool;
    std::vector<Label> poolTruth;
    Matrix heldOut;
    std::vector<Label> heldOutTruth;
};

DriftCase drawCase(const DriftSet& set, double share, std::uint64_t seed);

} // namespace kindred
