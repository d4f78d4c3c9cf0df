#pragma once

#include "compute/label.h"
#include "compute/patches/box.h"
#include "dataset/item.h"

#include <QHash>
#include <QStringList>

#include <optional>

namespace kindred {

/// Where a person made a label. The values are stored in projects.
enum class Origin : std::uint8_t {
    Browsing = 0,
    Random = 1,
    Import = 2,
    Sample = 3, ///< The random sample that narrows the prior.
    Audit = 4,  ///< The audit under way. It is never learned from.
    Suggested = 5,
    Unsure = 6,
    Diverse = 7,
    Similar = 8,
    Map = 9,
    Review = 10, ///< Any other view that scores chose, or an audit that has ended.
};

/// Whether a model or a likeness chose the image, so that such labels are no random sample.
constexpr bool isSteered(Origin origin)
{
    return origin >= Origin::Audit;
}

/// The word in labels.csv: "browsing", "suggested".
QString nameOf(Origin origin);
std::optional<Origin> originNamed(const QString& name);

struct Mark {
    Label label = Label::None;
    Origin origin = Origin::Browsing;
    /// In the upright image, before any crop.
    QList<Box> boxes{};

    bool operator==(const Mark&) const = default;
};

/// An image with no label has no entry.
using Labels = QHash<ItemId, Label>;
using Marks = QHash<ItemId, Mark>;

Labels labelsOf(const Marks& marks);
Marks marksOf(const Labels& labels, Origin origin);

/// The answers and vetoes that a run may learn from: all but the audit's.
Marks teaching(Marks marks);

/// The items that have `label`, in the order of their paths.
Items itemsWith(const Labels& labels, Label label);

/// `Label::None` clears a label.
Marks withChanges(Marks marks, const Marks& changes);

} // namespace kindred
