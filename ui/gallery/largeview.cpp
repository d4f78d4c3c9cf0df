#include "ui/gallery/largeview.h"

#include "base/words.h"
#include "dataset/decoding/decoder.h"
#include "ui/gallery/cellpainter.h"

#include <QApplication>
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
    setContextMenuPolicy(Qt::PreventContextMenu);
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
    connect(&m_player, &ClipPlayer::changed, viewport(), qOverload<>(&QWidget::update));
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
    if (isVisible()) {
        togglePlaying();
    }
}

void LargeView::togglePlaying()
{
    if (m_player.isPlaying()) {
        m_player.stop();
    } else if (const QSize size = Fragment::of(m_cell.item.path()).kind == Fragment::Kind::Frame
                                      ? readSize(m_cell.item.path())
                                      : QSize();
               !size.isEmpty()) {
        // Without FFmpeg there is the still frame, which is in the cache.
        std::ignore = m_player.play(m_cell.item, size);
    }
}

void LargeView::dismiss()
{
    if (hasFocus()) {
        m_gallery->setFocus();
    }
    hide();
    m_player.stop();
    m_drag.reset();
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
    // A label belongs to the still frame, so that comes back as soon as anything is done to it.
    if (cell.item != m_cell.item || cell.label != m_cell.label) {
        m_player.stop();
    }
    if (cell.item != m_cell.item || cell.score != m_cell.score || cell.rank != m_cell.rank) {
        m_timeline = model.scoresAlongClip(cell.item);
    }
    m_cell = cell;
    const bool draws = m_zoom == 1 && model.task() == Task::Find;
    setDragMode(draws ? NoDrag : ScrollHandDrag);
    if (draws) {
        viewport()->setCursor(Qt::CrossCursor);
    }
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
    case Qt::Key_Return:
    case Qt::Key_Enter:
        togglePlaying();
        break;
    case Qt::Key_Delete:
    case Qt::Key_Backspace:
        Q_EMIT boxesCleared(m_cell.item);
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

bool LargeView::Drag::isClick() const
{
    return (to - from).manhattanLength() < QApplication::startDragDistance();
}

QRectF LargeView::pictureRect() const
{
    return viewportTransform().mapRect(sceneRect());
}

Box LargeView::boxOf(const Drag& drag) const
{
    const QRectF picture = pictureRect();
    const QRectF drawn = QRectF(QPointF(drag.from), QPointF(drag.isClick() ? drag.from : drag.to))
                             .normalized()
                             .translated(-picture.topLeft());
    const auto share = [](double place, double size) {
        return static_cast<float>(std::clamp(place / size, 0.0, 1.0));
    };
    return {share(drawn.left(), picture.width()), share(drawn.top(), picture.height()),
            share(drawn.right(), picture.width()), share(drawn.bottom(), picture.height()),
            drag.wanted};
}

void LargeView::mousePressEvent(QMouseEvent* event)
{
    if (m_player.isPlaying()) {
        m_player.stop();
        return;
    }
    const bool control = event->modifiers().testFlag(Qt::ControlModifier);
    const bool right = event->button() == Qt::RightButton;
    const bool left = event->button() == Qt::LeftButton;
    if (m_gallery->images().task() == Task::Find && (right || (left && (control || m_zoom == 1)))) {
        // A plain click labels nothing: it may be half of a double click, or only raise the window.
        m_drag = {m_cell.item, event->pos(), event->pos(), left, control};
    } else {
        QGraphicsView::mousePressEvent(event);
    }
}

void LargeView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_drag) {
        m_drag->to = event->pos();
        viewport()->update();
    }
    QGraphicsView::mouseMoveEvent(event);
}

void LargeView::mouseReleaseEvent(QMouseEvent* event)
{
    auto drag = std::exchange(m_drag, std::nullopt);
    if (!drag) {
        QGraphicsView::mouseReleaseEvent(event);
        return;
    }
    drag->to = event->pos();
    // A box at the picture's edge may well start beside it.
    const bool marksPart = drag->isClick()
                               ? drag->marksSpot && pictureRect().contains(drag->from)
                               : pictureRect().intersects(QRect::span(drag->from, drag->to));
    if (drag->item == m_cell.item && marksPart) {
        Q_EMIT boxDrawn(drag->item, boxOf(*drag));
    }
    viewport()->update();
}

void LargeView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier) {
        dismiss();
    }
}

QString LargeView::keysText() const
{
    QStringList keys{m_gallery->images().sorts() ? u"1 to 9, K, N, U: label"_s
                                                 : u"P, X, U: label"_s,
                     u"H: heat map"_s, u"Wheel: zoom"_s};
    const bool finds = m_gallery->images().task() == Task::Find;
    if (m_zoom > 1) {
        keys << u"Drag or Shift+arrows: pan"_s;
    }
    if (finds) {
        keys << (m_zoom > 1 ? u"Ctrl+drag or Ctrl+click: this is it"_s
                            : u"Drag or Ctrl+click: this is it"_s)
             << u"Right drag: not this part"_s;
    }
    if (Fragment::of(m_cell.item.path()).kind == Fragment::Kind::Frame) {
        keys << (m_player.isPlaying() ? u"Enter: stop"_s : u"Enter: play"_s);
    }
    if (!m_cell.boxes.isEmpty()) {
        keys << u"Delete: no boxes"_s;
    }
    return (keys << u"Space: close"_s).join(u"      "_s);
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
    Overlay overlay{m_gallery->images().heatMapOf(m_cell), m_cell.boxes, m_cell.detected};
    if (m_drag && !m_drag->isClick()) {
        overlay.boxes << boxOf(*m_drag);
    }
    if (m_player.picture().isNull()) {
        paintOverlay(painter, pictureRect(), overlay);
    } else {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(pictureRect(), m_player.picture());
    }
    const QRect top(0, 0, width(), kCaptionHeight);
    const QRect bottom = top.translated(0, height() - kCaptionHeight);
    if (const Fragment frame = Fragment::of(m_cell.item.path());
        frame.kind == Fragment::Kind::Frame) {
        paintTimeline(painter, bottom.translated(0, -kCaptionHeight), m_timeline,
                      m_player.isPlaying() ? m_player.seconds() : frame.seconds());
    }
    painter.fillRect(top, QColor(32, 32, 32, 200));
    painter.fillRect(bottom, QColor(32, 32, 32, 200));
    painter.setPen(Qt::white);
    painter.drawText(top, Qt::AlignCenter | Qt::TextSingleLine, accessibleDescription());
    painter.setPen(Qt::lightGray);
    painter.drawText(bottom, Qt::AlignCenter, keysText());
    paintBadge(painter,
               mapFromScene(sceneRect()).boundingRect() &
                   QRect(top.bottomLeft(), bottom.topRight()),
               m_cell.label);
}

} // namespace kindred
