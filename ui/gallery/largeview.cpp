#include "ui/gallery/largeview.h"

#include "base/words.h"
#include "ui/gallery/cellpainter.h"

#include <QGraphicsPixmapItem>
#include <QKeyEvent>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kFittedSide = 2048;
constexpr int kDetailedSide = 6144;
constexpr double kMaxZoom = 64;
constexpr double kZoomStep = 1.5;
constexpr int kCaptionHeight = 32;
/// The width of every image in the scene, so that a sharper copy takes a thumbnail's place.
constexpr double kSceneWidth = 1000;

} // namespace

LargeView::LargeView(ThumbnailSupply& supply, GalleryView& gallery, QWidget& window)
    : QGraphicsView(&window), m_gallery(&gallery), m_fitted(kFittedSide, supply),
      m_detailed(kDetailedSide, supply), m_picture(new QGraphicsPixmapItem)
{
    setObjectName("largeView");
    setAccessibleName(u"Large view"_s);
    setScene(new QGraphicsScene(this));
    scene()->addItem(m_picture);
    m_picture->setTransformationMode(Qt::SmoothTransformation);
    m_picture->setShapeMode(QGraphicsPixmapItem::BoundingRectShape);
    setBackgroundBrush(QColor(0x202020));
    setFrameShape(NoFrame);
    setDragMode(ScrollHandDrag);
    setViewportUpdateMode(FullViewportUpdate);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    hide();
    window.installEventFilter(this);

    connect(gallery.selectionModel(), &QItemSelectionModel::currentChanged, this,
            &LargeView::refresh);
    connect(&gallery.images(), &GalleryModel::dataChanged, this, &LargeView::refresh);
    connect(&gallery.images(), &GalleryModel::refilled, this, &LargeView::refresh);
    connect(&m_fitted, &Thumbnails::ready, this, &LargeView::refresh);
    connect(&m_detailed, &Thumbnails::ready, this, &LargeView::refresh);
    connect(&gallery, &GalleryView::doubleClicked, this, &LargeView::open);
}

void LargeView::open()
{
    // A label must go to the image on show, and to no other.
    m_gallery->goTo(m_gallery->currentIndex().row());
    m_zoom = 1;
    setGeometry(parentWidget()->rect());
    show();
    raise();
    setFocus();
    refresh();
}

void LargeView::dismiss()
{
    if (hasFocus()) {
        m_gallery->setFocus();
    }
    hide();
    m_fitted.clear();
    m_detailed.clear();
}

void LargeView::refresh()
{
    const QModelIndex current = m_gallery->currentIndex();
    if (isHidden()) {
        return;
    }
    if (!current.isValid()) {
        dismiss();
        return;
    }
    const GalleryModel& model = m_gallery->images();
    const GalleryModel::CellFacts cell = model.factsAt(current.row());
    m_fitted.want(model.items().mid(current.row(), 3));
    m_detailed.want(m_zoom > 1 ? Items{cell.item} : Items());
    Thumbnails::Picture best;
    for (const Thumbnails* source :
         {&m_gallery->thumbnails(), &m_fitted, m_zoom > 1 ? &m_detailed : &m_fitted}) {
        if (const auto* picture = source->find(cell.item)) {
            best = *picture;
        }
    }
    if (std::exchange(m_imageKey, best.image.cacheKey()) != best.image.cacheKey()) {
        m_picture->setPixmap(QPixmap::fromImage(best.image));
        m_picture->setScale(kSceneWidth / std::max(1, best.image.width()));
        setSceneRect(m_picture->sceneBoundingRect());
    }
    const double fit = std::min(width() / kSceneWidth, (height() - 2 * kCaptionHeight) /
                                                           std::max(1.0, sceneRect().height()));
    setTransform(QTransform::fromScale(fit * m_zoom, fit * m_zoom));
    m_label = cell.label;
    setAccessibleDescription(
        u"%1 of %2:  %3  %4"_s.arg(countText(current.row() + 1), countText(model.rowCount()),
                                   current.data(Qt::AccessibleTextRole).toString(), best.problem));
    viewport()->update();
}

void LargeView::setZoom(double zoom, ViewportAnchor anchor)
{
    m_zoom = std::clamp(zoom, 1.0, kMaxZoom);
    setTransformationAnchor(anchor);
    refresh();
    setTransformationAnchor(AnchorViewCenter);
}

bool LargeView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == parent() && event->type() == QEvent::Resize) {
        setGeometry(parentWidget()->rect());
        refresh();
    }
    return QGraphicsView::eventFilter(watched, event);
}

void LargeView::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Space:
    case Qt::Key_Escape:
        dismiss();
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        setZoom(m_zoom * kZoomStep);
        break;
    case Qt::Key_Minus:
        setZoom(m_zoom / kZoomStep);
        break;
    case Qt::Key_0:
        setZoom(1);
        break;
    default:
        if (event->modifiers() == Qt::NoModifier) {
            QKeyEvent copy(event->type(), event->key(), {});
            QCoreApplication::sendEvent(m_gallery, &copy);
        } else {
            QGraphicsView::keyPressEvent(event);
        }
    }
}

void LargeView::wheelEvent(QWheelEvent* event)
{
    setZoom(m_zoom * std::pow(kZoomStep, event->angleDelta().y() / 240.0), AnchorUnderMouse);
}

void LargeView::mouseDoubleClickEvent(QMouseEvent*)
{
    dismiss();
}

void LargeView::focusOutEvent(QFocusEvent* event)
{
    QGraphicsView::focusOutEvent(event);
    if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason) {
        dismiss();
    }
}

void LargeView::paintEvent(QPaintEvent* event)
{
    QGraphicsView::paintEvent(event);
    QPainter painter(viewport());
    const QRect top(0, 0, width(), kCaptionHeight);
    const QRect bottom = top.translated(0, height() - kCaptionHeight);
    painter.fillRect(top, QColor(32, 32, 32, 200));
    painter.fillRect(bottom, QColor(32, 32, 32, 200));
    painter.setPen(Qt::white);
    painter.drawText(top, Qt::AlignCenter | Qt::TextSingleLine, accessibleDescription());
    painter.setPen(Qt::lightGray);
    painter.drawText(
        bottom, Qt::AlignCenter,
        u"P, X, U: label      Arrows: move on      +, −, 0 or the wheel: zoom      Shift+arrows or drag: pan      Space: close"_s);
    paintBadge(painter,
               mapFromScene(sceneRect()).boundingRect() &
                   QRect(top.bottomLeft(), bottom.topRight()),
               m_label);
}

} // namespace kindred
