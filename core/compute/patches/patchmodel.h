#pragma once

#include "compute/networks/model.h"
#include "compute/patches/bags.h"

#include <stop_token>

namespace kindred {

/// What a run has learned about patches, as data.
struct PatchModel {
    /// They take a patch to its heat, which is about 0 at the hottest place of a usual image, and 1
    /// or more on what was looked for. In Sort there is a heat for each class.
    Model layers{};
    /// An image's heat is the mean of its hottest so many patches.
    int top = 0;
    /// They take a row to the logit. The row is the head's logit in Find, or the distances to the
    /// three nearest reference images in Drift, and then the image's heat. In Sort it is the
    /// logits of all classes, and then their heats.
    Model join{};
    /// In Drift, one row with the heat of the first reference images, each without its own group.
    Matrix ofReference{};

    bool empty() const { return layers.empty(); }
    /// 1 outside Sort, whose model is one linear layer.
    std::int64_t classes() const { return layers.size() == 1 ? layers[0].weight.rows : 1; }
    bool operator==(const PatchModel&) const = default;
};

/// What a `PatchModel` makes of some bags.
struct BagHeats {
    /// Bag by bag, with one for each class.
    std::vector<float> heats;
    /// The middle of each one's hottest place.
    std::vector<Spot> peaks;
};

Result<BagHeats> heatsOf(const PatchModel& model, const Bags& bags, Device device,
                         const std::stop_token& stop = {});

/// Each patch's heat, laid out as the patches lie in the picture. Of several classes, it is the
/// highest. It is worked out on the CPU.
Result<Matrix> heatMapOf(const PatchModel& model, const Bag& bag);

/// The center of the heat around the hottest 3 x 3 neighborhood, which lies on an object more often
/// than the hottest patch itself.
Spot peakOf(const Bag& bag, std::span<const float> heats);

/// The mean of the `count` highest of `values`, or of all if they are fewer.
float meanOfHighest(std::span<const float> values, int count);

} // namespace kindred
