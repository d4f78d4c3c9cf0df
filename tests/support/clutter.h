#pragma once

// Pictures in which the thing that matters is small.

#include "support/files.h"

#include <QPointF>
#include <QSize>

namespace kindred::test {

/// Writes `folder`/N.png for `count` numbers from `first` on. Each picture is a few large blotches
/// of dull colors. With `marked`, it also has one small magenta square at `markOf(N)`. Gives the
/// folder's path.
QString writeClutter(const Scratch& scratch, const QString& folder, int first, int count,
                     bool marked, QSize size = {160, 120});

/// The middle of that square, in shares of the picture's width and height.
QPointF markOf(int number);

/// The same for a path that `writeClutter` has written.
QPointF markIn(const QString& path);

} // namespace kindred::test
