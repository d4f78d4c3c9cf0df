#pragma once

#include "session/workspace.h"
#include "ui/gallery/gallerymodel.h"

namespace kindred {

/// What a person can do in the view. Both texts name keys as `withKeys` reads them.
QString hintFor(const Workspace& workspace, View view);

/// What stands in place of the images when there are none.
QString emptyTextFor(const Workspace& workspace, const GalleryModel& model);

} // namespace kindred
