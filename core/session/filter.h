#pragma once

#include "session/gallerysnapshot.h"

#include <QSet>

namespace kindred {

/// Both ends are included.
template <typename T>
using Span = std::optional<std::pair<T, T>>;

/// Which images to show. A part that is empty lets all through.
struct Filter {
    QString folder{};
    /// Part of the file's name, in any case of letters. With * or ?, the whole of it.
    QString name{};
    /// `Label::None` means unlabeled.
    std::optional<Label> label{};
    Span<double> score{};
    /// It needs `Explorer::dates`, and lets nothing through before they are there.
    Span<QDate> date{};
    /// The images that were chosen in a plot or a table.
    std::shared_ptr<const QSet<ItemId>> chosen{};

    bool operator==(const Filter&) const = default;
};

Items filtered(Items items, const Filter& filter, const GallerySnapshot& snapshot);

/// Reads "0.2 to 0.8", "> 0.5", "< 0.1" or "0.9", which means that or more.
Result<Span<double>> parseScores(const QString& text);
/// Reads a year, month or day such as "2024-05", two of them with "to" between, or one after < or
/// >.
Result<Span<QDate>> parseDates(const QString& text);

} // namespace kindred
