#include "ui/map/mappanel.h"

#include "base/translation.h"
#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/map/mapview.h"
#include "ui/widgets/picturerow.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kPictureSide = 96;

QString legendOf(const MapColors& colors)
{
    QStringList entries;
    for (const auto& [color, name] : colors.shades) {
        if (!name.isEmpty()) {
            entries << u"<nobr><span style='color:%1'>■</span> %2</nobr>"_s.arg(
                color.name(), name.left(40).toHtmlEscaped());
        }
    }
    return entries.join(tr(" &nbsp; "));
}

} // namespace

MapPanel::MapPanel(TaskSession& session, const GalleryView& gallery)
    : m_session(&session), m_gallery(&gallery), m_map(new MapView), m_colorBy(new QComboBox),
      m_legend(new QLabel), m_card(new QWidget(m_map)),
      m_picture(
          new PictureRow(*new PictureSource(session.project().thumbnails(), this), kPictureSide)),
      m_caption(plainLabel())
{
    m_colorBy->setObjectName("colorBy");
    m_colorBy->setAccessibleName(tr("Colour the map by"));
    m_colorBy->addItems({tr("Score"), tr("Label"), tr("Round"), tr("Folder")});
    m_legend->setObjectName("legend");
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setWordWrap(true);
    m_legend->setMinimumWidth(1);
    m_legend->setToolTip(plainTip(m_map->accessibleDescription()));
    m_picture->setObjectName("hoverPicture");
    m_picture->setFixedWidth(kPictureSide);
    m_caption->setWordWrap(false);
    m_card->setAutoFillBackground(true);
    m_card->setBackgroundRole(QPalette::Window);
    m_card->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_card->hide();
    auto* card = new QVBoxLayout(m_card);
    card->setContentsMargins(4, 4, 4, 2);
    card->setSpacing(0);
    card->addWidget(m_picture);
    card->addWidget(m_caption);
    auto* bottom = new QHBoxLayout;
    bottom->setContentsMargins(2, 2, 4, 0);
    bottom->addWidget(m_colorBy, 0, Qt::AlignTop);
    bottom->addSpacing(6);
    bottom->addWidget(m_legend, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_map, 1);
    layout->addLayout(bottom);

    connect(m_colorBy, &QComboBox::activated, this, &MapPanel::recolor);
    connect(m_map, &MapView::hovered, this, &MapPanel::showImage);
    connect(m_map, &MapView::chosen, this, &MapPanel::choose);
    connect(gallery.selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &MapPanel::followSelection);
    connect(&session.project().explorer(), &Explorer::catalogChanged, this, [this] {
        if (isVisible()) {
            m_session->project().explorer().wantMap();
        }
        refresh();
    });
    connect(&session.project().explorer(), &Explorer::mapChanged, this, &MapPanel::refresh);
    connect(&session.runs(), &Runs::shownChanged, this, &MapPanel::recolor);
    connect(&session, &TaskSession::labelsChanged, this, [this] {
        if (m_colorBy->currentIndex() == std::to_underlying(ColorBy::Label)) {
            recolor();
        }
    });
}

bool MapPanel::ready() const
{
    return isVisible() && m_session->project().explorer().map().rows > 0;
}

void MapPanel::showEvent(QShowEvent*)
{
    m_session->project().explorer().wantMap();
    refresh();
}

void MapPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        recolor();
    }
    QWidget::changeEvent(event);
}

void MapPanel::refresh()
{
    const Explorer& explorer = m_session->project().explorer();
    QString text = tr("The map is drawn once the pool has been embedded.");
    if (explorer.wholeCatalog()) {
        text = explorer.drawingMap() ? tr("Drawing the map…")
                                     : tr("The map was stopped. Press M twice to start it again.");
    }
    m_map->setPlaces(explorer.map(), text);
    m_legend->clear();
    m_card->hide();
    recolor();
    followSelection();
}

void MapPanel::recolor()
{
    if (ready()) {
        MapColors colors =
            mapColors(static_cast<ColorBy>(m_colorBy->currentIndex()), *m_session, palette());
        const qsizetype drawn = m_session->project().explorer().map().rows;
        const bool whole = drawn == m_session->project().explorer().catalog()->imageOf.size();
        m_legend->setText(
            legendOf(colors) +
            (whole ? QString() : tr(" &nbsp; A random %1 of the images.").arg(countText(drawn))));
        m_map->setColors(std::move(colors));
    }
}

void MapPanel::followSelection()
{
    if (!ready()) {
        return;
    }
    QList<qsizetype> rows;
    for (const ItemId item : m_gallery->selectedItems()) {
        rows << m_session->project().explorer().catalog()->rowOf.value(item);
    }
    rows.removeIf([drawn = m_session->project().explorer().map().rows](qsizetype row) {
        return row < 0 || row >= drawn;
    });
    m_map->setSelected(rows);
}

void MapPanel::showImage(qsizetype row)
{
    m_card->setVisible(row >= 0);
    if (row < 0) {
        return;
    }
    const ItemId item = m_session->project().explorer().catalog()->itemAt(Row(row));
    const Rank rank = m_session->runs().rankOf(item);
    const auto fitted = [this](const QString& name) {
        return fontMetrics().elidedText(name.simplified(), Qt::ElideMiddle, 3 * kPictureSide / 2);
    };
    m_picture->setEntries({{item}});
    m_caption->setText(
        fitted(fileNameOf(item.folder()).toString()) + u'\n' + fitted(item.fileName()) +
        (rank < 0 ? QString() : tr("\nscore ") + scoreText(m_session->runs().scoreAt(rank))));
    m_card->adjustSize();
    const QPoint point = m_map->pointOf(row).toPoint();
    m_card->move(point.x() + (point.x() < m_map->width() / 2 ? 14 : -14 - m_card->width()),
                 std::max(0, std::min(point.y() - m_card->height() / 2,
                                      m_map->height() - m_card->height())));
}

void MapPanel::choose(const QList<qsizetype>& rows)
{
    QList<std::pair<qsizetype, ItemId>> ranked;
    for (const qsizetype row : rows) {
        const ItemId item = m_session->project().explorer().catalog()->itemAt(Row(row));
        ranked.emplaceBack(m_session->runs().rankOf(item), item);
    }
    std::ranges::sort(ranked);
    Items items;
    for (const auto& [rank, item] : std::as_const(ranked)) {
        items << item;
    }
    Q_EMIT lassoed(items);
}

} // namespace kindred
