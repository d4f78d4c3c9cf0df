#pragma once

#include <QString>

namespace kindred {

/// All that decides an image's features, apart from the image and the value range.
struct FeatureKey {
    /// The weights, the block and the output, as three words joined by hyphens.
    QString model{};
    QString precision{};
    /// As `kDecoderVersion`.
    int decoder = 0;
    /// A digest of the means and deviations. Empty where they are the family's usual ones.
    QString normalization{};
    /// The crop and the bands. Empty if there are none, and else it starts with a hyphen.
    QString preparation{};

    /// The name of its folder in the cache, which is also how a project stores it.
    QString text() const;
    static FeatureKey parse(const QString& text);

    bool operator==(const FeatureKey&) const = default;
};

} // namespace kindred
