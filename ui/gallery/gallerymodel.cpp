#include "ui/gallery/gallerymodel.h"

#include "base/words.h"
#include "ui/widgets/look.h"
#include "workflows/priorsample.h"
#include "workflows/queues.h"

#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSampleAhead = 200;

bool isQueue(View view)
{
    return view == View::Suggested || view == View::Unsure || view == View::Diverse;
}

} // namespace

GalleryModel::GalleryModel(Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), m_workspace(&workspace)
{
    const Runs* runs = &workspace.runs();
    connect(&workspace, &Workspace::questionChanged, this, [this] { m_list = {}; });
    connect(&workspace, &Workspace::labelsChanged, this, &GalleryModel::followLabels);
    connect(&workspace.pool(), &Pool::changed, this, &GalleryModel::reload);
    connect(&workspace.pool(), &Pool::skippedChanged, this, &GalleryModel::redraw);
    connect(&workspace.auditor(), &Auditor::changed, this,
            [this] { m_view == View::Audit || isQueue(m_view) ? reload() : redraw(); });
    connect(&workspace.explorer(), &Explorer::catalogChanged, this, &GalleryModel::reloadBelow);
    connect(&workspace.explorer(), &Explorer::datesChanged, this, &GalleryModel::reload);
    connect(runs, &Runs::shownChanged, this, &GalleryModel::followRun);
    connect(runs, &Runs::roundChanged, this,
            [this] { m_view == View::Round ? reload() : redraw(); });
    connect(runs, &Runs::thresholdChanged, this, [this] {
        const bool cut = m_view != View::Suggested || m_workspace->task() == Task::Drift;
        isQueue(m_view) && cut ? reload() : redraw();
    });
}

void GalleryModel::followLabels()
{
    if (m_view == View::Prior) {
        reloadBelow();
    } else if (m_view == View::Positives || m_view == View::Reference || m_choice.filter.label) {
        reload();
    } else {
        // A suggestion that was just labelled stays, so that nothing moves under the cursor.
        redraw();
    }
}

void GalleryModel::followRun()
{
    const Run* run = m_workspace->runs().shown();
    if (run == nullptr || run->id != 0) {
        setGroup(-1);
    } else if (isQueue(m_view) || m_choice.filter.score) {
        reloadBelow();
    } else {
        redraw();
    }
}

void GalleryModel::setView(View view)
{
    m_view = view;
    setGroup(-1);
}

void GalleryModel::setChoice(const Choice& choice)
{
    m_choice = choice;
    reload();
}

void GalleryModel::setGroup(qsizetype group)
{
    m_group = group;
    reload();
}

void GalleryModel::setChange(Change change)
{
    m_change = change;
    reload();
    Q_EMIT changeChosen();
}

QList<qsizetype> GalleryModel::changedIn(qsizetype round, Change change) const
{
    if (!m_workspace->runs().hasRounds()) {
        return {};
    }
    const History& history = m_workspace->runs().shown()->history;
    return change == Change::Flipped
               ? history.flipped(round)
               : history.added(round,
                               change == Change::ToPositive ? Label::Positive : Label::Negative);
}

Origin GalleryModel::origin() const
{
    if (m_view == View::All && m_choice.filter.score) {
        return Origin::Review;
    }
    return m_view == View::All && m_choice.shuffle != 0 ? Origin::Random : factsOf(m_view).origin;
}

QStringList GalleryModel::unfiltered(View view) const
{
    const Catalog* catalog = m_workspace->explorer().catalog().get();
    QStringList paths;
    switch (view) {
    case View::All:
        return m_workspace->pool().images();
    case View::Positives:
        return m_workspace->book().picks();
    case View::Suggested:
        return suggestedQueue(*m_workspace, m_group);
    case View::Unsure:
        return unsureQueue(*m_workspace);
    case View::Diverse:
        return diverseQueue(*m_workspace);
    case View::Reference:
        return m_workspace->book().reference();
    case View::Prior:
        return catalog == nullptr
                   ? paths
                   : sampleImages(catalog->randomOrder, m_workspace->book().marks(), kSampleAhead);
    case View::Audit:
        return m_workspace->auditor().checks();
    case View::Round:
        for (const qsizetype i : changedIn(m_workspace->runs().round(), m_change)) {
            paths << m_workspace->runs().shown()->images[i].path;
        }
        return paths;
    default:
        return view == m_list.view ? m_list.paths : paths;
    }
}

qsizetype GalleryModel::countOf(View view) const
{
    return view == m_view ? m_cells.imageCount()
                          : filtered(unfiltered(view), m_choice.filter, *m_workspace).size();
}

QStringList GalleryModel::chosen()
{
    const Filter filter = isBlind(m_view) ? Filter() : m_choice.filter;
    if (filter.date) {
        m_workspace->explorer().wantDates();
    }
    const QStringList all = unfiltered(m_view);
    QStringList images = filtered(all, filter, *m_workspace);
    m_hidden = all.size() - images.size();
    if (m_view == View::All && m_choice.shuffle != 0) {
        std::ranges::shuffle(images, std::mt19937(m_choice.shuffle));
    }
    return images;
}

Cells GalleryModel::cellsOf(const QStringList& images) const
{
    const bool fold = m_choice.fold && m_workspace->task() == Task::Find && !isBlind(m_view) &&
                      m_view != View::Round;
    return fold ? Cells::folded(images, *m_workspace) : Cells{images};
}

void GalleryModel::reload()
{
    Cells cells = cellsOf(chosen());
    if (!paths().isEmpty() &&
        std::ranges::mismatch(paths(), std::as_const(cells.paths)).in1 == paths().end()) {
        replaceInPlace(std::move(cells));
        return;
    }
    beginResetModel();
    m_cells = std::move(cells);
    endResetModel();
    Q_EMIT refilled();
}

void GalleryModel::reloadBelow()
{
    if (paths().isEmpty()) {
        reload();
        return;
    }
    Cells cells = m_cells.first(m_rowsInUse());
    const QStringList staying = cells.imagesIn(0, cells.paths.size());
    const QSet<QString> placed(staying.begin(), staying.end());
    QStringList rest = chosen();
    rest.removeIf([&](const QString& path) { return placed.contains(path); });
    cells.append(cellsOf(rest));
    replaceInPlace(std::move(cells));
}

void GalleryModel::replaceInPlace(Cells cells)
{
    const int before = rowCount();
    const auto after = static_cast<int>(cells.paths.size());
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_cells = std::move(cells);
        endInsertRows();
    } else if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_cells.paths.resize(after);
        endRemoveRows();
        m_cells = std::move(cells);
    } else {
        m_cells = std::move(cells);
    }
    redraw();
    Q_EMIT refilled();
}

void GalleryModel::redraw()
{
    if (!paths().isEmpty()) {
        Q_EMIT dataChanged(index(0), index(rowCount() - 1), {Qt::AccessibleTextRole});
    }
}

GalleryModel::Item GalleryModel::item(int row) const
{
    const QString& path = paths()[row];
    const Runs& runs = m_workspace->runs();
    Item item{.path = path,
              .label = m_workspace->book().labelOf(path),
              .rank = isBlind(m_view) ? -1 : runs.rankOf(path),
              .inPool = m_workspace->pool().holds(path),
              .problem = m_workspace->pool().skipped().value(path),
              .behind = m_cells.behind.value(path),
              .tag = m_view == m_list.view ? m_list.tags.value(path) : QString()};
    if (item.rank >= 0) {
        item.score = runs.scoreAt(item.rank);
        item.aboveThreshold = item.score >= runs.shown()->threshold;
        const qsizetype nearest = runs.shown()->images[runs.imageAt(item.rank)].nearest;
        item.nearest = nearest < 0 ? QString() : runs.shown()->picks[nearest].path;
    }
    return item;
}

int GalleryModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(paths().size());
}

QVariant GalleryModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const QString& path = paths()[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return path.section(u'/', -1);
    case Qt::ToolTipRole:
        return plainTip(m_cells.imagesIn(index.row(), 1).mid(0, 12).join(u'\n'));
    case Qt::AccessibleTextRole: {
        const Item image = item(index.row());
        QStringList parts{path.section(u'/', -1)};
        if (!image.behind.isEmpty()) {
            parts << u"and %1 more like it"_s.arg(countText(image.behind.size()));
        }
        if (image.label != Label::None) {
            parts << labelText(image.label, m_workspace->task());
        }
        if (image.rank >= 0) {
            parts << u"score "_s + scoreText(image.score);
        }
        return parts.join(u", "_s);
    }
    default:
        return {};
    }
}

} // namespace kindred
