#include "ui/rounds/trail.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"
#include "ui/widgets/picturerow.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {

/// A score from round to round, about a dashed line at 0.5, with a dot on one round.
class ScoreLine : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(kindred::ScoreLine)

public:
    ScoreLine() { setFixedHeight(34); }

    void setScores(const QList<double>& scores, qsizetype marked)
    {
        m_scores = scores;
        m_marked = marked;
        QStringList texts;
        std::ranges::transform(scores, std::back_inserter(texts), scoreText);
        setAccessibleName(tr("Score in each round: ") + texts.join(u", "_s));
        setToolTip(plainTip(accessibleName()));
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(rect(), palette().base());
        const QString title = tr("Method");
        const QRectF box =
            QRectF(rect()).marginsRemoved({fontMetrics().horizontalAdvance(title) + 12.0, 4, 6, 4});
        painter.setPen(QPen(mutedColor(palette()), 1, Qt::DashLine));
        painter.drawText(rect().translated(4, 0), Qt::AlignVCenter, title);
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()));
        QPolygonF line;
        for (const double score : std::as_const(m_scores)) {
            const double along =
                static_cast<double>(line.size()) / static_cast<double>(m_scores.size() - 1);
            line << QPointF(box.left() + along * box.width(), box.bottom() - score * box.height());
        }
        painter.setPen(QPen(seriesColor(0, palette()), 1.8));
        painter.setBrush(seriesColor(0, palette()));
        painter.drawPolyline(line);
        painter.drawEllipse(line.value(m_marked), 2.5, 2.5);
    }

private:
    QList<double> m_scores;
    qsizetype m_marked = 0;
};

namespace {

constexpr qsizetype kMaxLinks = 6;
constexpr int kLinkSide = 42;

QString describeJoin(const Run& run, const std::optional<History::Entry>& entry)
{
    if (!entry) {
        return tr("It joined neither side.");
    }
    const QString when = stepNoun(run) + u' ' + countText(entry->step);
    const QString side = sideName(run.settings.task, entry->side);
    if (entry->side == Label::Vetoed) {
        return tr("Left out from %1 on.").arg(when);
    }
    if (entry->step > run.training.stop.step && (entry->parent >= 0 || entry->parentPick >= 0)) {
        return tr("Taken in the dropped %1, via:").arg(when);
    }
    if (!run.hasBanks()) {
        return tr("On the %1 side since %2.").arg(side, when);
    }
    if (entry->parent >= 0 || entry->parentPick >= 0) {
        return tr("Joined the %1 in %2, via:").arg(side, when);
    }
    return std::ranges::contains(run.corrections, std::int64_t{entry->image}, &Correction::row)
               ? tr("On the %1 side by your label.").arg(side)
               : tr("A seed of the %1 side.").arg(side);
}

/// From the seed or example to the image. A long chain loses its middle.
QList<PictureRow::Entry> chainOf(const Run& run, ImageIndex image)
{
    QList<PictureRow::Entry> pictures;
    for (const History::Entry& link : run.history.chain(image)) {
        const bool labeled =
            std::ranges::contains(run.corrections, std::int64_t{link.image}, &Correction::row);
        const QString root = labeled ? tr("label") : tr("seed");
        pictures.prepend({run.images[link.image].item,
                          link.parent < 0 && link.parentPick < 0 ? root : countText(link.step)});
        if (link.parentPick >= 0) {
            pictures.prepend(
                {run.picks[link.parentPick].item, run.isDrift() ? tr("ref.") : tr("pick")});
        }
    }
    if (const qsizetype surplus = pictures.size() - kMaxLinks; surplus > 0) {
        pictures.remove(2, surplus);
        pictures[1] = {{}, u"+%1"_s.arg(surplus + 1)};
    }
    return pictures;
}

} // namespace

Trail::Trail(const Runs& runs, ThumbnailSupply& supply)
    : m_runs(&runs), m_scores(new ScoreLine), m_joined(plainLabel()),
      m_chain(new PictureRow(*new PictureSource(supply, this), kLinkSide))
{
    m_scores->setObjectName("scoreHistory");
    m_joined->setObjectName("joined");
    m_chain->setObjectName("chain");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(m_scores);
    layout->addWidget(m_joined);
    layout->addWidget(m_chain);
    hide();
}

void Trail::showImage(const ItemId item)
{
    const Rank rank = m_runs->rankOf(item);
    const ImageIndex image = rank < 0 ? ImageIndex() : m_runs->imageAt(rank);
    setVisible(image >= 0 && m_runs->hasRounds() &&
               !std::isnan(m_runs->shown()->history.logit(0, image)));
    if (isHidden()) {
        return;
    }
    const Run& run = *m_runs->shown();
    QList<double> scores;
    for (qsizetype round = 0; round < run.history.rounds().size(); ++round) {
        scores << scoreOf(run.history.logit(round, image));
    }
    m_scores->setScores(scores, m_runs->round());
    // Of equal files, only the first takes part in the rounds.
    const ImageIndex first =
        run.isDrift()
            ? ImageIndex(std::ranges::find(run.images, run.images[image].hash, &RunImage::hash) -
                         run.images.begin())
            : image;
    const auto entry = run.history.joined(first);
    m_joined->setText(describeJoin(run, entry));
    const bool member = entry && entry->side != Label::Vetoed;
    m_chain->setEntries(member ? chainOf(run, first) : QList<PictureRow::Entry>());
    // Its room is kept, so that the picture above does not jump from image to image.
    m_chain->setFixedHeight(kLinkSide + fontMetrics().height());
    m_chain->setVisible(run.hasBanks());
}

} // namespace kindred
