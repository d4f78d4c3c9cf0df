#pragma once

// From the patches of labeled images to a direction among patches. All is on the CPU.

#include "compute/patches/patchmodel.h"
#include "compute/patches/pickparts.h"
#include "compute/training/train.h"

namespace kindred {

/// An image's heat is the mean of so many of its patches.
constexpr int kHottestPatches = 4;
/// Later picks are not compared with their frames, which takes far longer than all else about them.
constexpr std::int64_t kMaxPicksWithFrames = 50;

/// Patches less the pool's mean, and whitened. They are not scaled again, since a defect is a long
/// vector.
class PatchSpace {
public:
    explicit PatchSpace(const Bags& pool);

    const Tensor& mean() const { return m_mean; }
    Tensor whitened(const Tensor& patches) const { return (patches - m_mean).matmul(m_whitening); }
    /// The same directions, as they act on patches that are not whitened.
    Tensor unwhitened(const Tensor& directions) const { return directions.matmul(m_whitening.t()); }

private:
    Tensor m_mean;
    Tensor m_whitening;
};

/// The other images of a pick's group that are most like it. `row` is the pick's in the pool.
std::vector<const Bag*> framesNear(const TrainingInput& input, std::int64_t row);

/// [heads, parts, d], whitened. `directions` is [heads, parts, d], or [heads, 1, d] for all alike.
Tensor bestOfEach(const PatchSpace& space, const std::vector<Part>& parts, const Tensor& directions,
                  std::int64_t count);

/// [heads, picks, d]. Each pick turns to those of its patches that are most like the other picks.
/// `learns` [picks, heads] is 1 where a head learns from a pick.
Tensor locatePicks(const PatchSpace& space, const std::vector<Part>& parts, const Tensor& learns);

/// Both are [heads, d], from the `rows` [heads, n, d] that each head `learns` [n, heads] from. An
/// anchor is the one less the other.
Tensor meanOfPicks(const Tensor& rows, const Tensor& learns);
Tensor pullOfNegatives(const Tensor& rows, const Tensor& learns);

/// [bags, heads], for directions that act on plain patches. It fills in the peaks of head 0 if
/// `peaks` has room for them.
Tensor heatsAlong(const Tensor& directions, const Bags& bags, const std::stop_token& stop,
                  std::span<Spot> peaks = {});

} // namespace kindred
