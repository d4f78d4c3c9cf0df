#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleHints>
#include <QWidget>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kAppearanceKey = "window/appearance"_L1;

/// Fusion, without its colored icons on a dialog's buttons.
class PlainStyle : public QProxyStyle {
public:
    PlainStyle() : QProxyStyle(u"Fusion"_s) {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, data);
    }
};

QPalette paletteFor(bool dark)
{
    struct Shade {
        QPalette::ColorRole role;
        QRgb inLight;
        QRgb inDark;
    };
    static const QList<Shade> shades{{QPalette::Window, 0xF4F4F5, 0x28292C},
                                     {QPalette::Base, 0xFFFFFF, 0x202124},
                                     {QPalette::AlternateBase, 0xF4F4F5, 0x28292C},
                                     {QPalette::Button, 0xFFFFFF, 0x35363A},
                                     {QPalette::Light, 0xFFFFFF, 0x4A4C51},
                                     {QPalette::Midlight, 0xE2E3E6, 0x3E4045},
                                     {QPalette::Mid, 0xD8D9DD, 0x3E4045},
                                     {QPalette::Dark, 0xBBBDC3, 0x5A5D64},
                                     {QPalette::WindowText, 0x1C1D21, 0xE6E7EA},
                                     {QPalette::Text, 0x1C1D21, 0xE6E7EA},
                                     {QPalette::ButtonText, 0x1C1D21, 0xE6E7EA},
                                     {QPalette::PlaceholderText, 0x5E6169, 0xA5A8B0},
                                     {QPalette::Highlight, 0x0B67C2, 0x2B72C4},
                                     {QPalette::Accent, 0x0B67C2, 0x2B72C4},
                                     {QPalette::HighlightedText, 0xFFFFFF, 0xFFFFFF},
                                     {QPalette::Link, 0x0B67C2, 0x74B6F7},
                                     {QPalette::ToolTipBase, 0xFFFFFF, 0x35363A},
                                     {QPalette::ToolTipText, 0x1C1D21, 0xE6E7EA},
                                     // This is the color of a caution.
                                     {QPalette::BrightText, 0xA04A00, 0xF0B060}};
    QPalette palette(dark ? Qt::black : Qt::white);
    for (const auto& [role, inLight, inDark] : shades) {
        palette.setColor(role, dark ? inDark : inLight);
    }
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::PlaceholderText}) {
        palette.setColor(QPalette::Disabled, role, dark ? 0x7C7F86 : 0x8E9198);
    }
    return palette;
}

void showScheme(QWidget& window)
{
    const Appearance chosen = chosenAppearance();
    const bool dark = chosen == Appearance::System
                          ? QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark
                          : chosen == Appearance::Dark;
    QApplication::setPalette(paletteFor(dark));
    // The sheet reads the palette only when it is set.
    if (QFile sheet(u":/theme.qss"_s); sheet.open(QIODevice::ReadOnly)) {
        window.setStyleSheet(QString::fromUtf8(sheet.readAll()));
    }
}

} // namespace

Appearance chosenAppearance()
{
    return static_cast<Appearance>(std::clamp(QSettings().value(kAppearanceKey).toInt(), 0, 2));
}

void chooseAppearance(Appearance appearance, QWidget& window)
{
    QSettings().setValue(kAppearanceKey, int{std::to_underlying(appearance)});
    showScheme(window);
}

void applyTheme(QWidget& window)
{
    if (dynamic_cast<PlainStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new PlainStyle);
    }
    QCoreApplication::setAttribute(Qt::AA_UseStyleSheetPropagationInWidgetStyles);
    showScheme(window);
    QObject::connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, &window,
                     [&window] { showScheme(window); });
}

void setOnGround(QWidget& widget)
{
    QPalette palette;
    for (const auto role : {QPalette::Window, QPalette::Base}) {
        palette.setColor(role, kPictureGround);
    }
    for (const auto role : {QPalette::WindowText, QPalette::Text}) {
        palette.setColor(role, kTextOnGround);
    }
    palette.setColor(QPalette::Highlight, kAccentOnGround);
    widget.setPalette(palette);
    widget.setAutoFillBackground(true);
}

QFont scaledFont(QFont font, double factor, QFont::Weight weight)
{
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setWeight(weight);
    return font;
}

} // namespace kindred
