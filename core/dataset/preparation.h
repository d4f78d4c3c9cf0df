#pragma once

#include "compute/result.h"
#include "compute/rgbimage.h"
#include "dataset/rendering.h"

#include <QJsonObject>
#include <QRectF>

#include <optional>

namespace kindred {

/// The shares of an upright image's height and width that are cut off each edge.
struct Crop {
    static constexpr double kMaxCut = 0.75;

    double top = 0;
    double bottom = 0;
    double left = 0;
    double right = 0;

    /// Reads "bottom=8%", "top 0.05, left 3%" or "none".
    static Result<Crop> parse(const QString& text);
    /// Fails unless a quarter of each side is left.
    Result<Crop> checked() const;
    /// As `parse` reads it.
    QString text() const;
    /// At least one pixel stays.
    RgbImage cut(RgbImage image) const;
    /// The part that stays, in shares of the upright image.
    QRectF keptPart() const { return {left, top, 1 - left - right, 1 - top - bottom}; }

    bool operator==(const Crop&) const = default;
};

/// What is done to every image of a project or a model before an encoder sees it.
struct Preparation {
    Crop crop{};
    Rendering rendering{};

    /// A sentence. Empty if nothing is done.
    QString text() const;

    /// The keys `crop`, `range`, `white`, `unit_floats` and `bands`. Values that are absent or
    /// impossible are read as none.
    QJsonObject toJson() const;
    static Preparation from(const QJsonObject& json);

    bool operator==(const Preparation&) const = default;
};

} // namespace kindred
