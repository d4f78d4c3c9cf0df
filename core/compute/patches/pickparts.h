#pragma once

// Where in a labeled image the thing itself lies.

#include "compute/patches/bags.h"
#include "compute/tensors.h"

namespace kindred {

/// The patches of one labeled image among which its wanted, or its unwanted, part lies.
struct Part {
    const Bag* bag = nullptr;
    /// It is never empty.
    std::vector<std::int64_t> patches;
    /// Whether a person or a movement has narrowed it down.
    bool located = false;

    /// [width]: the mean of its patches.
    Tensor mean() const;
    /// [heads, width]: for each of `directions` [heads, width], the mean of the `count` patches
    /// that lie farthest along it.
    Tensor meanOfBest(const Tensor& directions, std::int64_t count) const;
};

Part wholeOf(const Bag& bag);

/// What a pick's wanted boxes cover. Without any, it is what moved, if the pick stands out from the
/// other `frames` of its camera in one place, and else the whole. Unwanted boxes are left out.
Part wantedPart(const Bag& bag, std::span<const Box> boxes, std::span<const Bag* const> frames);

/// One for each unwanted box.
std::vector<Part> unwantedParts(const Bag& bag, std::span<const Box> boxes);

} // namespace kindred
