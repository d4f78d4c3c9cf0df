#include "ui/charts/look.h"

#include <QApplication>
#include <QIconEngine>
#include <QLabel>
#include <QPaintEvent>
#include <QPainter>
#include <QPixmap>
#include <QRgb>
#include <QSizePolicy>
#include <Qt>

#include <array>

#include "base/translation.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QIcon shape, const QColor& color) : m_shape(std::move(shape)), m_color(color) {}

    QIconEngine* clone() const override { return new TintedIcon(m_shape, m_color); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(
            rect, scaledPixmap(rect.size(), mode, state, painter->device()->devicePixelRatio()));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        return scaledPixmap(size, mode, state, 1);
    }

    QPixmap scaledPixmap(const QSize& size, QIcon::Mode mode, QIcon::State, qreal scale) override
    {
        QPixmap result = m_shape.pixmap(size, scale);
        QPainter painter(&result);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        painter.fillRect(result.rect(), m_color.isValid() ? m_color
                                                          : QApplication::palette().color(
                                                                group, QPalette::ButtonText));
        return result;
    }

private:
    QIcon m_shape;
    QColor m_color;
};

class LineLabel : public QLabel {
protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ToolTip) {
            setToolTip(shown() == text() ? QString() : plainTip(text()));
        }
        return QLabel::event(event);
    }

    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setPen(palette().color(foregroundRole()));
        painter.drawText(contentsRect(), static_cast<int>(alignment()), shown());
    }

private:
    QString shown() const
    {
        return fontMetrics().elidedText(text().simplified(), Qt::ElideRight,
                                        contentsRect().width());
    }
};

} // namespace

QIcon lineIcon(const QString& name, const QColor& color)
{
    return QIcon(new TintedIcon(QIcon(u":/icons/%1.svg"_s.arg(name)), color));
}

QColor seriesColor(int index, const QPalette& palette)
{
    static constexpr std::array<QRgb, 5> kOnLight{0x0072B2, 0xD55E00, 0x00845F, 0xA8558C, 0x303030};
    static constexpr std::array<QRgb, 5> kOnDark{0x56B4E9, 0xF0A030, 0x35C79A, 0xDD93C0, 0xE0E0E0};
    const auto& colors = palette.base().color().lightness() < 128 ? kOnDark : kOnLight;
    return colors.at(index % colors.size());
}

QColor mutedColor(const QPalette& palette)
{
    QColor color = palette.text().color();
    color.setAlpha(165);
    return color;
}

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

QLabel* boldLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    QFont bold = label->font();
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

QLabel* lineLabel()
{
    auto* label = new LineLabel;
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

QString plainTip(const QString& text)
{
    return u"<p style='white-space:pre-wrap'>%1</p>"_s.arg(text.toHtmlEscaped());
}

QString labelText(Label label, Task task)
{
    switch (label) {
    case Label::Positive:
        return task == Task::Find ? tr("picked") : tr("marked as shifted");
    case Label::Negative:
        return task == Task::Find ? tr("marked “not this”") : tr("marked as not shifted");
    case Label::Vetoed:
        return tr("left out");
    case Label::Reference:
        return tr("in the reference");
    case Label::None:
        break;
    }
    return tr("cleared");
}

QString capitalized(const QString& text)
{
    return text.left(1).toUpper() + text.mid(1);
}

} // namespace kindred
