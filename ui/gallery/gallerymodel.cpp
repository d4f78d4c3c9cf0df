#include "ui/gallery/gallerymodel.h"

#include "base/locations.h"
#include "ui/widgets/look.h"

using namespace Qt::StringLiterals;

namespace kindred {

GalleryModel::GalleryModel(Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), m_workspace(&workspace)
{
    connect(&workspace, &Workspace::taskChanged, this, &GalleryModel::reload);
    connect(&workspace.pool(), &Pool::changed, this, &GalleryModel::reload);
    connect(&workspace.runs(), &Runs::shownChanged, this, [this] { setGroup(-1); });
    connect(&workspace.runs(), &Runs::roundChanged, this,
            [this] { m_view == View::Round ? reload() : redraw(); });
    connect(&workspace.pool(), &Pool::skippedChanged, this, &GalleryModel::redraw);
    connect(&workspace.runs(), &Runs::thresholdChanged, this, [this] {
        m_view == View::Suggested && m_workspace->task() == Task::Drift ? reload() : redraw();
    });
    // A suggestion that was just picked stays where it is, so that nothing moves under the cursor.
    connect(&workspace, &Workspace::labelsChanged, this, [this] {
        m_view == View::Positives || m_view == View::Reference ? reload() : redraw();
    });
}

void GalleryModel::setView(View view)
{
    m_view = view;
    m_group = -1;
    reload();
}

void GalleryModel::setFolder(const QString& folder)
{
    m_folder = folder;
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

QStringList GalleryModel::suggestions() const
{
    const Runs& runs = m_workspace->runs();
    QStringList paths;
    for (qsizetype rank = 0; rank < runs.ranked().size(); ++rank) {
        const Run& run = *runs.shown();
        const RunImage& image = run.images[runs.imageAt(rank)];
        if (run.shift && runs.scoreAt(rank) < run.threshold) {
            break;
        }
        const Label label = m_workspace->labelOf(image.path);
        if ((label == Label::None || label == Label::Vetoed) && inPool(image.path) &&
            !(run.shift && image.picked) && (m_group < 0 || image.group == m_group)) {
            paths << image.path;
        }
    }
    return paths;
}

QStringList GalleryModel::pathsOf(View view) const
{
    QStringList paths;
    switch (view) {
    case View::All:
        paths = m_workspace->pool().images();
        break;
    case View::Positives:
        paths = m_workspace->picks();
        break;
    case View::Suggested:
        paths = suggestions();
        break;
    case View::Reference:
        paths = m_workspace->reference();
        break;
    case View::Round:
        for (const qsizetype i : changedIn(m_workspace->runs().round(), m_change)) {
            paths << m_workspace->runs().shown()->images[i].path;
        }
        break;
    }
    if (!m_folder.isEmpty()) {
        paths.removeIf([this](const QString& path) { return !isInside(path, m_folder); });
    }
    return paths;
}

bool GalleryModel::inPool(const QString& path) const
{
    return std::ranges::any_of(m_workspace->pool().folders(), [&](const Pool::Folder& folder) {
        return isInside(path, folder.root);
    });
}

void GalleryModel::reload()
{
    QStringList paths = pathsOf(m_view);
    const bool grew =
        !m_paths.isEmpty() && std::ranges::mismatch(m_paths, paths).in1 == m_paths.end();
    if (!grew) {
        beginResetModel();
        m_paths = std::move(paths);
        endResetModel();
    } else if (paths.size() > m_paths.size()) {
        beginInsertRows({}, rowCount(), static_cast<int>(paths.size()) - 1);
        m_paths = std::move(paths);
        endInsertRows();
    }
    redraw();
}

void GalleryModel::redraw()
{
    if (!m_paths.isEmpty()) {
        Q_EMIT dataChanged(index(0), index(rowCount() - 1), {Qt::AccessibleTextRole});
    }
}

GalleryModel::Item GalleryModel::item(int row) const
{
    const QString& path = m_paths[row];
    const Runs& runs = m_workspace->runs();
    Item item{.path = path,
              .label = m_workspace->labelOf(path),
              .rank = runs.rankOf(path),
              .inPool = inPool(path),
              .problem = m_workspace->pool().skipped().value(path)};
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
    return parent.isValid() ? 0 : static_cast<int>(m_paths.size());
}

QVariant GalleryModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const QString& path = m_paths[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return path.section(u'/', -1);
    case Qt::ToolTipRole:
        return plainTip(path);
    case Qt::AccessibleTextRole: {
        const Item image = item(index.row());
        return path.section(u'/', -1) +
               (image.label == Label::None
                    ? QString()
                    : u", "_s + labelText(image.label, m_workspace->task())) +
               (image.rank >= 0 ? u", score "_s + scoreText(image.score) : QString());
    }
    default:
        return {};
    }
}

} // namespace kindred
