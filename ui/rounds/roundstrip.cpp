#include "ui/rounds/roundstrip.h"

#include "base/words.h"
#include "results/slices.h"
#include "results/wording.h"
#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"
#include "ui/widgets/picturerow.h"
#include "ui/widgets/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStandardItemModel>

namespace kindred {
namespace {

constexpr int kCellSide = 56;
constexpr int kItemRole = Qt::UserRole;

class StripPainter : public QAbstractItemDelegate {
public:
    StripPainter(const TaskSession& session, PictureSource& pictures, QObject* parent)
        : QAbstractItemDelegate(parent), m_session(&session), m_pictures(&pictures)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override
    {
        return {kCellSide, kCellSide};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const int margin = selected ? 4 : 1;
        const QRect box = option.rect.marginsRemoved({margin, margin, margin, margin});
        if (const auto item = index.data(kItemRole).value<ItemId>(); !item.isNull()) {
            painter->fillRect(option.rect, selected ? option.palette.highlight() : QBrush());
            paintPicture(*painter, box, m_pictures->fetch(item), option.palette);
            paintBadge(*painter, box, m_session->book().labelOf(item));
        }
    }

private:
    const TaskSession* m_session;
    PictureSource* m_pictures;
};

} // namespace

RoundStrip::RoundStrip(TaskSession& session, const GalleryModel& model, GalleryView& gallery)
    : m_session(&session), m_model(&model), m_gallery(&gallery),
      m_cells(new QStandardItemModel(this))
{
    setObjectName("strip");
    setAccessibleName(tr("All rounds"));
    auto* pictures = new PictureSource(session.project().thumbnails(), this);
    setItemDelegate(new StripPainter(session, *pictures, this));
    QTableView::setModel(m_cells);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setOnGround(*viewport());
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->hide();
    verticalHeader()->setFixedWidth(fontMetrics().horizontalAdvance(tr(" 00,000 images ")));
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setDefaultSectionSize(kCellSide);
    }

    connect(pictures, &Thumbnails::ready, viewport(), qOverload<>(&QWidget::update));
    connect(&session, &TaskSession::labelsChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&session.runs(), &Runs::shownChanged, this, &RoundStrip::refill);
    connect(&session.runs(), &Runs::roundChanged, this, &RoundStrip::followRound);
    connect(&model, &GalleryModel::changeChosen, this, &RoundStrip::refill);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, &RoundStrip::choose);
}

void RoundStrip::refill()
{
    const Runs& runs = m_session->runs();
    m_cells->clear();
    if (!isVisible() || !runs.hasRounds()) {
        return;
    }
    const Run& run = *runs.shown();
    m_cells->setColumnCount(std::max(1, viewport()->width() / kCellSide));
    for (int round = 0; round < run.history.rounds().size(); ++round) {
        const ImageIndices changed = m_model->changedIn(round, m_model->change());
        const int step = run.history.rounds()[round].step;
        const QString name = capitalized(stepNoun(run)) + u' ' + countText(step);
        m_cells->setVerticalHeaderItem(
            round,
            new QStandardItem((step == 0 && run.hasBanks() ? tr("Seeds") : name) + u'\n' +
                              countText(changed.size(), tr("image")) +
                              (step > run.training.stop.step ? tr("\ndropped") : QString())));
        int column = 0;
        for (const ImageIndex image : spreadOver(changed, m_cells->columnCount())) {
            const ItemId item = run.images[image].item;
            auto* cell = new QStandardItem(item.fileName());
            cell->setData(QVariant::fromValue(item), kItemRole);
            cell->setToolTip(plainTip(item.path()));
            m_cells->setItem(round, column++, cell);
        }
    }
    followRound();
}

void RoundStrip::followRound()
{
    const auto round = static_cast<int>(m_session->runs().round());
    if (currentIndex().row() != round) {
        setCurrentIndex(m_cells->index(round, std::max(0, currentIndex().column())));
    }
}

void RoundStrip::choose(const QModelIndex& index)
{
    if (!index.isValid() || !isVisible()) {
        return;
    }
    m_session->runs().setRound(index.row());
    if (const qsizetype row = m_model->items().indexOf(index.data(kItemRole).value<ItemId>());
        row >= 0) {
        m_gallery->goTo(static_cast<int>(row));
    } else {
        m_gallery->selectionModel()->clear();
    }
}

void RoundStrip::showEvent(QShowEvent* event)
{
    QTableView::showEvent(event);
    refill();
}

void RoundStrip::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (viewport()->width() / kCellSide != m_cells->columnCount()) {
        refill();
    }
}

void RoundStrip::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (m_cells->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(mutedColor(palette()));
        painter.drawText(viewport()->rect(), Qt::AlignCenter,
                         tr("A run with rounds shows what each of them added here."));
    }
}

} // namespace kindred
