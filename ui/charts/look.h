#pragma once

#include "compute/methods/method.h"

#include <QIcon>
#include <QPalette>

class QLabel;

namespace kindred {

/// A line drawing from resources/icons, in `color` or else the text color of the current scheme.
QIcon lineIcon(const QString& name, const QColor& color = {});

/// Color `index` of a set that reads on light and dark, and to the color-blind.
QColor seriesColor(int index, const QPalette& palette);

/// Between the text and its background.
QColor mutedColor(const QPalette& palette);

/// A wrapping label that never takes its text for markup.
QLabel* plainLabel(const QString& text = {});

QLabel* boldLabel(const QString& text = {});
/// A plain label on one line, of which it shows as much as there is room for.
QLabel* lineLabel();

/// `text` as a tooltip that shows it literally.
QString plainTip(const QString& text);

/// "picked", "marked as shifted", "left out".
QString labelText(Label label, Task task);

QString capitalized(const QString& text);

} // namespace kindred
