#pragma once

#include "dataset/filesample.h"
#include "features/encoderchoice.h"

namespace kindred {

/// Whether a run looked at patches, or why not. The values' names are stored in projects.
enum class DetailOutcome : std::uint8_t {
    Whole, ///< It was asked not to, or its features or its method have no patches.
    Patches,
    SmallPictures, ///< They have no detail that the whole picture does not show.
    LargePool,     ///< Its patches would crowd the cache, and slow every retraining.
    NoGain,        ///< Held-out picks ranked better without them.
};

/// What embedding will keep of a set of images.
struct DetailPlan {
    DetailOutcome outcome = DetailOutcome::Whole;
    /// A sentence on what tiles will cost. Empty if no picture that was looked at needs any.
    QString cost{};

    bool keepsPatches() const { return outcome == DetailOutcome::Patches; }
    void tellCost(const Job& job) const
    {
        if (!cost.isEmpty()) {
            job.tell(cost);
        }
    }
};

/// Reads the headers of a few of the sample's files. Blocks.
DetailPlan planDetail(const EncoderChoice& choice, const FileSample& sample);

} // namespace kindred
