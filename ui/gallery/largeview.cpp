#include "ui/gallery/largeview.h"

#include "base/words.h"
#include "dataset/decoding/decoder.h"
#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"
#include "ui/gallery/comparepane.h"
#include "ui/gallery/neighborstrip.h"
#include "ui/widgets/keymap.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QGraphicsPixmapItem>
#include <QKeyEvent>
#include <QLabel>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kFittedSide = 2048;
constexpr int kDetailedSide = 6144;
constexpr double kMaxZoom = 64;
constexpr double kZoomStep = 1.5;
constexpr int kCaptionHeight = 28;
/// The width of every image in the scene, so that a sharper copy takes a thumbnail's place.
constexpr double kSceneWidth = 1000;

} // namespace

LargeView::LargeView(ThumbnailSupply& supply, GalleryView& gallery, QWidget& window)
    : QGraphicsView(&window), m_gallery(&gallery), m_supply(&supply), m_fitted(kFittedSide, supply),
      m_detailed(kDetailedSide, supply), m_picture(new QGraphicsPixmapItem), m_caption(lineLabel()),
      m_comparedCaption(lineLabel()), m_keys(lineLabel()),
      m_neighbors(new NeighborStrip(*new PictureSource(supply, this), gallery)),
      m_compared(new ComparePane(supply, *viewport(), this))
{
    setObjectName("largeView");
    setAccessibleName(tr("Large view"));
    setScene(new QGraphicsScene(this));
    scene()->addItem(m_picture);
    m_picture->setTransformationMode(Qt::SmoothTransformation);
    m_picture->setShapeMode(QGraphicsPixmapItem::BoundingRectShape);
    setBackgroundBrush(QColor(kPictureGround));
    setOnGround(*this);
    m_neighbors->setParent(this);
    setOnGround(*m_neighbors);
    for (QLabel* line : {m_caption, m_comparedCaption, m_keys}) {
        setOnGround(*line);
        line->setParent(this);
        line->setAlignment(Qt::AlignCenter);
    }
    m_keys->setFont(scaledFont(font(), 0.9));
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

void LargeView::toggleComparison()
{
    if (!m_compared->isHidden()) {
        m_compared->hide();
        refresh();
        return;
    }
    const ItemId current = m_gallery->images().items().value(m_gallery->currentIndex().row());
    Items others = m_gallery->selectedItems();
    others.removeAll(current);
    m_held = others.value(0, current);
    m_compared->show();
    isHidden() ? open() : refresh();
    m_player.stop();
}

void LargeView::arrange()
{
    const int stripWidth = m_neighbors->fill(width());
    const int below = kCaptionHeight + m_neighbors->height() + 4;
    const int half = m_compared->isHidden() ? 0 : (width() - 4) / 2;
    setViewportMargins(0, kCaptionHeight, half == 0 ? 0 : width() - half, below);
    m_caption->setGeometry(0, 0, width() - half, kCaptionHeight);
    m_comparedCaption->setGeometry(width() - half, 0, half, kCaptionHeight);
    m_keys->setGeometry(0, height() - kCaptionHeight, width(), kCaptionHeight);
    m_neighbors->setGeometry((width() - stripWidth) / 2, height() - below + 4, stripWidth,
                             m_neighbors->height());
    m_compared->setGeometry(width() - half, kCaptionHeight, half,
                            height() - kCaptionHeight - below);
}

void LargeView::showCompared()
{
    if (m_compared->isHidden()) {
        return;
    }
    const bool withReference =
        m_gallery->images().task() == Task::Drift && !m_cell.nearest.isNull();
    const ItemId other = withReference ? m_cell.nearest : m_held;
    m_comparedCaption->setText(
        (withReference ? tr("Nearest reference: %1") : tr("Held for comparison: %1"))
            .arg(other.fileName()));
    m_compared->showImage(other, m_zoom > 1 ? kDetailedSide : kFittedSide);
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
    m_compared->hide();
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
    arrange();
    const double fit = std::min(viewport()->width() / kSceneWidth,
                                viewport()->height() / std::max(1.0, sceneRect().height()));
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
    setAccessibleDescription(tr("%1 of %2:  %3  %4")
                                 .arg(countText(current.row() + 1), countText(model.rowCount()),
                                      current.data(Qt::AccessibleTextRole).toString(),
                                      best.problem));
    m_caption->setText(accessibleDescription());
    showCompared();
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
    QStringList keys{m_gallery->images().sorts() ? tr("1 to 9, {K}, {N}, {U}: label")
                                                 : tr("{P}, {X}, {U}: label"),
                     tr("{H}: heat map"), tr("{D}: compare"), tr("{B}: brighten"),
                     tr("Wheel: zoom")};
    const bool finds = m_gallery->images().task() == Task::Find;
    if (m_zoom > 1) {
        keys << tr("Drag or Shift+arrows: pan");
    }
    if (finds) {
        keys << (m_zoom > 1 ? tr("Ctrl+drag or Ctrl+click: this is it")
                            : tr("Drag or Ctrl+click: this is it"))
             << tr("Right drag: not this part");
    }
    if (Fragment::of(m_cell.item.path()).kind == Fragment::Kind::Frame) {
        keys << (m_player.isPlaying() ? tr("Enter: stop") : tr("Enter: play"));
    }
    if (!m_cell.boxes.isEmpty()) {
        keys << tr("Delete: no boxes");
    }
    return withKeys((keys << tr("Space: close")).join(u"  ·  "_s));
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
        painter.drawImage(pictureRect(), m_supply->brightens() ? brightened(m_player.picture())
                                                               : m_player.picture());
    }
    const QRect area = viewport()->rect();
    if (const Fragment frame = Fragment::of(m_cell.item.path());
        frame.kind == Fragment::Kind::Frame) {
        paintTimeline(painter, area.adjusted(0, area.height() - kCaptionHeight, 0, 0), m_timeline,
                      m_player.isPlaying() ? m_player.seconds() : frame.seconds());
    }
    paintBadge(painter, pictureRect().toRect() & area, m_cell.label);
    m_keys->setText(keysText());
    m_compared->follow(pictureRect(), m_zoom > 1);
}

} // namespace kindred
