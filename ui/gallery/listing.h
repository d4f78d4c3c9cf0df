#pragma once

#include "session/filter.h"
#include "ui/gallery/cells.h"
#include "ui/gallery/views.h"

namespace kindred {

/// The order of a view that is no queue.
enum class Order : std::uint8_t { Usual, Name, Time, HighScore, LowScore, Random };

/// Whether a person may choose the view's order. A queue's order is what the queue is.
constexpr bool takesOrder(View view, Task task)
{
    return view == View::All || view == View::Positives || view == View::Reference ||
           (view == View::Suggested && task == Task::Drift);
}

/// What the filter row chooses. Blind views take no notice of it.
struct GalleryChoice {
    Filter filter{};
    Order order = Order::Usual;
    /// The seed of the random order.
    quint32 shuffle = 0;
    bool fold = true;

    bool operator==(const GalleryChoice&) const = default;
};

/// A view's cells.
struct Listed {
    Cells cells;
    /// How many of the view's images the filter hides.
    qsizetype hidden = 0;
    /// Whether each cell of the gallery keeps its image.
    bool keepsPlaces = false;
};

/// Works out what the gallery shows, on any thread.
struct Listing {
    GallerySnapshot snapshot;
    GalleryChoice choice;
    /// Narrows Drift's suggestions to one group, unless it is -1.
    qsizetype group = -1;

    /// Whether the view's images follow from the snapshot. It takes a pass over the whole pool.
    static bool covers(View view);
    /// Of such a view, before the filter.
    Items imagesOf(View view) const;
    qsizetype countOf(View view) const;

    Items ordered(View view, Items images) const;

    /// Filters, orders and folds the view's `images`, to take the place of the cells `old`. The
    /// first `staying` of those stay in front.
    Listed cellsOf(View view, Items images, const Cells& old, qsizetype staying) const;
};

} // namespace kindred
