#pragma once

#include "compute/result.h"

#include <QString>

#include <optional>

namespace kindred {

/// "4,210".
QString countText(qint64 count);

/// "1 image", "4,210 images".
QString countText(qint64 count, const QString& noun);

/// A key by which "week 5" sorts before "week 10". QCollator's numeric mode does nothing in the C
/// locale, in which scripts often run.
QString naturalKey(QStringView text);

/// "45 s", "10 min", "2 h 5 min".
QString durationText(double seconds);

/// Reads a time typed as 90s, 10 min, 1.5h or 2d, in seconds.
std::optional<qint64> parseDuration(const QString& text);

/// "1.5 GB", in powers of 1,000.
QString bytesText(qint64 bytes);

/// "its 2,000 bytes are over the limit of 1,024 (1 KiB)".
QString overLimitText(qint64 bytes, qint64 limit);

/// Reads a size typed as 500MB, 1.5 GB or 2t, in powers of 1,000, or of 1,024 as in 4 GiB.
std::optional<qint64> parseBytes(const QString& text);

/// "2.5%", "40%".
QString percentText(double share);

/// "about 1 in 40", or "about 40%" for a common thing.
QString shareText(double share);

/// "0.93". A score is never rounded to certainty.
QString scoreText(double score);

/// "p = 0.02", "p < 0.001".
QString pValueText(double p);

/// Reads a share in [0, 1] typed as 0.02, 0,02, 2% or 1 in 50.
std::optional<double> parseShare(const QString& text);

/// The same, for a share in (0, 1).
Result<double> parsePrior(const QString& text);

} // namespace kindred
