#include "compute/patches/pickparts.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace kindred {
namespace {

constexpr std::int64_t kMovedPatches = 16;
/// Those have changed at least so many times as much as the median patch. A change of light or of
/// scene is spread more evenly.
constexpr double kMinMovement = 2.2;

/// Those that the box covers at least half as much as the one that it covers most. A click takes
/// its own patch.
std::vector<std::int64_t> patchesUnder(const Bag& bag, const Box& box)
{
    constexpr float kReach = 1e-4F;
    std::vector<float> covered(bag.size());
    for (std::int64_t patch = 0; patch < bag.size(); ++patch) {
        const Box place = bag.placeOf(patch);
        const float across =
            std::min(place.right, box.right) - std::max(place.left, box.left) + kReach;
        const float down =
            std::min(place.bottom, box.bottom) - std::max(place.top, box.top) + kReach;
        covered[patch] = std::max(across, 0.0F) * std::max(down, 0.0F);
    }
    const float enough = std::ranges::max(covered) / 2;
    std::vector<std::int64_t> patches;
    std::ranges::copy_if(std::views::iota(std::int64_t{0}, bag.size()), std::back_inserter(patches),
                         [&](std::int64_t patch) { return covered[patch] >= enough; });
    return patches;
}

/// Empty unless a few patches differ from the same places in the other frames far more than the
/// rest.
std::vector<std::int64_t> movedPatches(const Bag& bag, std::span<const Bag* const> frames)
{
    if (frames.empty() || bag.size() < 4 * kMovedPatches) {
        return {};
    }
    const Matrix own = bag.patches();
    const Tensor change = at::zeros(bag.size());
    for (const Bag* frame : frames) {
        if (frame->grid() == bag.grid()) {
            const Matrix other = frame->patches();
            change.add_(at::linalg_vector_norm(viewOf(own) - viewOf(other), 2, 1));
        }
    }
    const auto [most, patches] = change.topk(kMovedPatches);
    return most.mean().item<double>() > kMinMovement * change.median().item<double>()
               ? toIndices(patches)
               : std::vector<std::int64_t>();
}

void addMeanOf(const Bag& bag, std::span<const std::int64_t> patches, std::span<float> mean)
{
    std::vector<float> values(bag.shape.width);
    const float share = 1 / static_cast<float>(patches.size());
    for (const std::int64_t patch : patches) {
        bag.decode(patch, values);
        std::ranges::transform(mean, values, mean.begin(),
                               [share](float sum, float value) { return sum + share * value; });
    }
}

} // namespace

Tensor Part::mean() const
{
    std::vector<float> sum(bag->shape.width);
    addMeanOf(*bag, patches, sum);
    return at::tensor(sum);
}

Tensor Part::meanOfBest(const Tensor& directions, std::int64_t count) const
{
    const Matrix products = bag->project(toMatrix(directions));
    Matrix means = Matrix::zeros(products.rows, bag->shape.width);
    std::vector<std::int64_t> best(std::min(count, std::ssize(patches)));
    for (std::int64_t head = 0; head < products.rows; ++head) {
        const auto productOf = [row = products.row(head)](std::int64_t patch) {
            return row[patch];
        };
        std::ranges::partial_sort_copy(patches, best, std::greater(), productOf, productOf);
        addMeanOf(*bag, best, means.row(head));
    }
    return viewOf(means).clone();
}

Part wholeOf(const Bag& bag)
{
    Part part{&bag, std::vector<std::int64_t>(bag.size())};
    std::ranges::iota(part.patches, 0);
    return part;
}

Part wantedPart(const Bag& bag, std::span<const Box> boxes, std::span<const Bag* const> frames)
{
    std::vector<bool> wanted(bag.size());
    std::vector<bool> unwanted(bag.size());
    for (const Box& box : boxes) {
        for (const std::int64_t patch : patchesUnder(bag, box)) {
            (box.wanted ? wanted : unwanted)[patch] = true;
        }
    }
    if (std::ranges::none_of(boxes, &Box::wanted)) {
        for (const std::int64_t patch : movedPatches(bag, frames)) {
            wanted[patch] = !unwanted[patch];
        }
    }
    Part part = wholeOf(bag);
    part.located = std::ranges::contains(wanted, true);
    const auto narrow = [&](const auto& keeps) {
        if (std::ranges::any_of(part.patches, keeps)) {
            std::erase_if(part.patches, std::not_fn(keeps));
        }
    };
    narrow([&](std::int64_t patch) -> bool { return wanted[patch]; });
    narrow([&](std::int64_t patch) { return !unwanted[patch]; });
    return part;
}

std::vector<Part> unwantedParts(const Bag& bag, std::span<const Box> boxes)
{
    std::vector<Part> parts;
    for (const Box& box : boxes) {
        if (!box.wanted) {
            parts.push_back({&bag, patchesUnder(bag, box), true});
        }
    }
    return parts;
}

} // namespace kindred
