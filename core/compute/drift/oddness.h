#pragma once

#include "compute/groups/groups.h"
#include "compute/networks/model.h"

#include <stop_token>

namespace kindred {

/// Oddness is calibrated on at most so many images of a reference, and a saved model keeps as many.
constexpr std::int64_t kMaxReference = 5000;

/// An image is outlying at so many times the distance of the reference's farthest.
constexpr float kOutlying = 2;
/// A reference of fewer groups does not show how much groups differ.
constexpr std::int64_t kMinReferenceGroups = 5;

/// Judges one image at a time. An image's oddness is its mean distance to the three nearest of the
/// reference. The reference's own images, each measured without its group, say what is usual, so
/// the p-values are conformal ones and need no example of a shift. Where there are patches, the
/// image's heat is added to that distance.
class Oddness {
public:
    struct Measured {
        std::vector<float> oddness;
        /// How many times as far as the farthest of the reference each row lies, without its heat.
        std::vector<float> farness;
        /// Each row's nearest row of the reference.
        std::vector<std::int64_t> nearest;
    };

    /// The rows are in an order that has nothing to do with their content. Fails if they are too
    /// few or all alike. If there are `heats`, only the rows that have one count.
    static Result<Oddness> fit(const GroupedFeatures& reference, Device device,
                               const std::stop_token& stop, std::span<const float> heats = {});

    /// It takes `heats` if `fit` did.
    Result<Measured> measure(const Features& images, Device device, const std::stop_token& stop,
                             std::span<const float> heats = {}) const;

    /// For the first `kMaxReference` rows of the reference.
    const std::vector<float>& ofReference() const { return m_ofReference; }

    /// One in twenty images of the reference has another this near.
    double closeDistance() const { return m_closeDistance; }

    /// The middle oddness of the reference's images, without their heats.
    double usualDistance() const { return m_usualDistance; }
    /// From now on, only the first `rows` of the reference say what is usual.
    void calibrateOnFirst(std::int64_t rows);

    /// The chance that an image like the reference is at least this odd.
    double pValue(float oddness) const;
    /// The share of such images that is flagged. It is `falseFlags` or less, unless the reference
    /// is too small for that.
    double falseFlagRate(double falseFlags) const;
    /// 0 or more for an image that is flagged.
    float logit(float oddness, double falseFlags) const;
    /// They take an encoder's features to that logit.
    Model flagLayers(double falseFlags) const;
    /// The same with heats, as `PatchModel::join`.
    Model joinLayers(double falseFlags) const;

private:
    /// An oddness of `threshold` plus u times `unit` is flagged for u of 0 or more.
    struct Scale {
        float threshold = 0;
        float unit = 1;
    };

    /// From the values whose sum by `weights`, plus `offset`, is the oddness.
    Model logitLayers(const std::vector<float>& weights, float offset, double falseFlags) const;
    std::size_t allowedAbove(double falseFlags) const;
    Scale scaleFor(double falseFlags) const;

    /// Rows of the reference, at length 1.
    Matrix m_bank;
    std::vector<float> m_ofReference;
    std::vector<float> m_descending;
    double m_closeDistance = 0;
    double m_usualDistance = 0;
    float m_farthest = 0;
    /// Heat above the second adds to the oddness at the rate of the first.
    float m_heatWeight = 0;
    float m_coldest = 0;
};

} // namespace kindred
