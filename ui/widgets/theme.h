#pragma once

#include <QColor>
#include <QFont>

#include <cstdint>

class QWidget;

namespace kindred {

/// Pictures lie on this in both schemes, since a bright or tinted ground changes how they look.
constexpr QRgb kPictureGround = 0x1A1A1A;
/// Text, and the mark of a selection, on that ground.
constexpr QRgb kTextOnGround = 0xC8C8C8;
constexpr QRgb kAccentOnGround = 0x5AB0FF;

/// The values are stored in the user's settings.
enum class Appearance : std::uint8_t { System, Light, Dark };

Appearance chosenAppearance();
/// Takes effect at once, and is remembered.
void chooseAppearance(Appearance appearance, QWidget& window);

/// Gives the application its palette and `window` its style sheet, and follows the system's scheme.
void applyTheme(QWidget& window);

/// Gives a widget and its children the colors of the pictures' ground.
void setOnGround(QWidget& widget);

QFont scaledFont(QFont font, double factor, QFont::Weight weight = QFont::Normal);

} // namespace kindred
