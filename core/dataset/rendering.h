#pragma once

#include "compute/result.h"

#include <QList>
#include <QString>

#include <optional>

namespace kindred {

/// The sample values that become black and white, in files of more than 8 bits.
struct ValueRange {
    double low = 0;
    double high = 0;
    /// Whether floating-point files run from 0 to 1 instead, as they do beside files of counts.
    bool unitFloats = false;

    /// Reads "-25:0", "-25 to 0" or a white level. It is empty for "auto" or a blank.
    static Result<std::optional<ValueRange>> parse(const QString& text);
    /// Reads a whole number as the range from 0 to it. It is empty for "auto" or a blank.
    static Result<std::optional<ValueRange>> parseWhite(const QString& text);

    /// The white level that gives this range, if there is one.
    std::optional<qint64> white() const;
    /// As `parse` reads it.
    QString text() const;

    bool operator==(const ValueRange&) const = default;
};

/// The values that all but a few stray pixels of one such file lie between.
struct Extremes {
    float low = 0;
    float high = 0;
    bool isFloat = false;
};

/// Reads "4,3,2" or "2". The list is empty for "auto" or a blank.
Result<QList<int>> parseBands(const QString& text);
QString bandsText(const QList<int>& bands);

/// How the samples of a file become colors.
struct Rendering {
    /// Empty until a file of more than 8 bits has been met.
    std::optional<ValueRange> range{};
    /// The bands, counted from 1, that are shown as red, green and blue. One band is grey, and two
    /// are magenta and green. Without any, the first three are shown.
    QList<int> bands{};

    ValueRange rangeOrFull() const { return range.value_or(ValueRange{0, 65'535, true}); }
    /// Differs for any two ranges, to keep what was made with them apart in the cache.
    QString rangeKey() const;

    bool operator==(const Rendering&) const = default;
};

} // namespace kindred
