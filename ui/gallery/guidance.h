#pragma once

// What the gallery says of where things stand, and of what to do next.

#include "session/workspace.h"
#include "ui/gallery/gallerymodel.h"

namespace kindred {

struct Headline {
    enum class Kind : std::uint8_t { Hint, Caution, Verdict };

    QString text;
    Kind kind = Kind::Hint;
};

/// The line above the tabs.
Headline headlineFor(const Workspace& workspace, View view);

/// What stands in place of the images when there are none.
QString emptyTextFor(const Workspace& workspace, const GalleryModel& model);

} // namespace kindred
