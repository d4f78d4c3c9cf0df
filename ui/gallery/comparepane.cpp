#include "ui/gallery/comparepane.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QPainter>

namespace kindred {

ComparePane::ComparePane(ThumbnailSupply& supply, QWidget& viewport, QWidget* parent)
    : QWidget(parent), m_viewport(&viewport), m_pictures(0, supply)
{
    setObjectName("comparePane");
    hide();
    connect(&m_pictures, &Thumbnails::ready, this, qOverload<>(&QWidget::update));
}

void ComparePane::showImage(ItemId item, int longest)
{
    m_item = item;

    m_pictures.setLongest(longest);
    m_pictures.want(item.isNull() ? Items() : Items{item});
    update();
}

void ComparePane::follow(const QRectF& picture, bool pans)
{
    m_pans = pans;
    if (std::exchange(m_place, picture) != picture) {
        update();
    }
}

bool ComparePane::event(QEvent* event)
{
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    // Any other drag would draw a box on the other picture.
    const bool drags = mouse != nullptr && m_pans && mouse->modifiers() == Qt::NoModifier &&
                       (mouse->button() | mouse->buttons()) == Qt::LeftButton;
    if (drags || event->type() == QEvent::Wheel) {
        QCoreApplication::sendEvent(m_viewport, event);
    }
    if (mouse != nullptr || event->type() == QEvent::Wheel) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

void ComparePane::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (const Thumbnails::Picture* picture = m_pictures.find(m_item)) {
        QRectF target({},
                      QSizeF(picture->image.size()).scaled(m_place.size(), Qt::KeepAspectRatio));
        target.moveCenter(m_place.center());
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(target, picture->image);
    }
}

} // namespace kindred
