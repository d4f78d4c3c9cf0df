#pragma once

#include "bench/scenes.h"

namespace kindred {

/// Fills `folder` with strips of brushed metal, 200 x 5,000 pixels each, under uneven light. A
/// cracked one has the class "crack": one dark line, 2 pixels wide and about 80 long.
Result<SceneImages> makeStrips(const QString& folder, int sound, int cracked);

} // namespace kindred
