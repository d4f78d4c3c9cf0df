// The part of GalleryModel that says what is known of one cell.

#include "ui/gallery/gallerymodel.h"

#include "base/words.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Says what Sort makes of the image. `image` is its index in the run on show, if it has one.
void addClassFacts(const TaskSession& session, bool ofAllClasses, ImageIndex image,
                   GalleryModel::CellFacts& cell)
{
    const SortLabels& labels = session.book().classes();
    const Run& run = session.runs().ranking().run;
    const ClassDecider decider(run, labels);
    cell.sorted = decider.decide(cell.item, image);
    if (!ofAllClasses) {
        return;
    }
    cell.label = labels.overallLabel(cell.item);
    cell.boxes.clear();
    for (const ClassLabels& one : labels.classes) {
        cell.boxes << one.marks.value(cell.item).boxes;
    }
    if (image.isValid() && run.isSort()) {
        const qsizetype k = run.sort.indexOf(cell.sorted.classes.value(0));
        const std::vector<float> logits = decider.logitsOf(image);
        cell.score = scoreOf(k < 0 ? std::ranges::max(logits) : logits[k]);
        cell.aboveThreshold = !cell.sorted.classes.isEmpty();
    }
}

} // namespace

GalleryModel::CellFacts GalleryModel::factsAt(int row) const
{
    const ItemId item = items()[row];
    const Runs& runs = m_session->runs();
    CellFacts cell{.item = item,
                   .label = m_session->book().labelOf(item),
                   .rank = isBlind(m_view) ? Rank() : runs.rankOf(item),
                   .inPool = m_session->project().pool().holds(item),
                   .problem = m_session->project().pool().skipped().value(item.path()),
                   .behind = m_cells.behind.value(item),
                   .tag = m_view == m_list.view ? m_list.tags.value(item) : QString(),
                   .boxes = m_session->book().marks().value(item).boxes};
    if (cell.rank >= 0) {
        cell.score = runs.scoreAt(cell.rank);
        cell.aboveThreshold = cell.score >= runs.shown()->threshold;
        const PickIndex nearest = runs.shown()->images[runs.imageAt(cell.rank)].nearest;
        cell.nearest = !nearest.isValid() ? ItemId() : runs.shown()->picks[nearest].item;
        const RunImage& image = runs.shown()->images[runs.imageAt(cell.rank)];
        cell.group = image.group.text();
        cell.pValue = image.pValue;
        cell.peak = image.peak;
    }
    if (const Detections* detections = m_session->detections()) {
        cell.detected = detections->boxesIn(item);
    }
    if (m_session->sorts()) {
        addClassFacts(*m_session, showsAllClasses(),
                      cell.rank.isValid() ? runs.imageAt(cell.rank) : ImageIndex(), cell);
    }
    return cell;
}

QString GalleryModel::describeSorted(const CellFacts& cell) const
{
    const auto& [classes, byPerson] = cell.sorted;
    if (!byPerson && !(cell.rank.isValid() && m_session->runs().shown()->isSort())) {
        return {};
    }
    return (byPerson ? tr("labeled ") : tr("sorted as ")) +
           (classes.isEmpty() ? tr("none of these") : u"“%1”"_s.arg(classes.join(tr("” and “"))));
}

QList<QPointF> GalleryModel::scoresAlongClip(ItemId frame) const
{
    const Runs& runs = m_session->runs();
    const Fragment own = Fragment::of(frame.path());
    if (own.kind != Fragment::Kind::Frame || isBlind(m_view) || !runs.rankOf(frame).isValid()) {
        return {};
    }
    // A clip's frames follow each other in a run.
    const Run& run = *runs.shown();
    const auto isOfClip = [&](const RunImage& image) {
        return Fragment::of(image.item.path()).file == own.file;
    };
    qsizetype index = runs.imageAt(runs.rankOf(frame));
    while (index > 0 && isOfClip(run.images[index - 1])) {
        --index;
    }
    QList<QPointF> scores;
    for (; index < run.images.size() && isOfClip(run.images[index]); ++index) {
        if (!std::isnan(run.logits[index])) {
            scores.emplaceBack(Fragment::of(run.images[index].item.path()).seconds(),
                               scoreOf(run.logits[index]));
        }
    }
    return scores;
}

const HeatMap* GalleryModel::heatMapOf(const CellFacts& cell) const
{
    return cell.rank.isValid() ? m_session->heatMaps().fetch(cell.item) : nullptr;
}

QVariant GalleryModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const ItemId item = items()[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return item.fileName();
    case Qt::ToolTipRole:
        return plainTip(pathsOf(m_cells.imagesIn(index.row(), 1).mid(0, 12)).join(u'\n'));
    case Qt::AccessibleTextRole: {
        const CellFacts image = factsAt(index.row());
        QStringList parts{item.fileName()};
        if (!image.behind.isEmpty()) {
            parts << tr("with %1 more in its stack").arg(countText(image.behind.size()));
        }
        if (const QString sorted = describeSorted(image); !sorted.isEmpty()) {
            parts << sorted;
        } else if (image.label != Label::None) {
            parts << labelText(image.label, m_session->task());
        }
        if (!image.boxes.isEmpty()) {
            parts << countText(image.boxes.size(), tr("marked part"));
        }
        if (image.rank >= 0) {
            parts << tr("score ") + scoreText(image.score);
        }
        return parts.join(u", "_s);
    }
    default:
        return {};
    }
}

} // namespace kindred
