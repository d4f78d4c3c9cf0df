#include "ui/gallery/gallerymodel.h"

#include "base/words.h"
#include "results/priorsample.h"
#include "session/queues.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSampleAhead = 200;

/// So many more cells stay in place, for the cursor to move on to while the rest are listed.
constexpr int kLeeway = 16;

/// So many of the most alike show before the rest are listed.
constexpr qsizetype kAlikeAtOnce = 2000;

struct Refilled {
    std::optional<Listed> listed;
    QMap<View, qsizetype> counts;
};

} // namespace

GalleryModel::GalleryModel(Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), m_workspace(&workspace),
      m_job(workspace.jobs(), JobRunner::Lane::ViewUpdates)
{
    const Runs* runs = &workspace.runs();
    const Explorer* explorer = &workspace.explorer();
    connect(&workspace, &Workspace::taskChanged, this, [this] {
        m_list = {};
        m_asked.clear();
        m_counts.clear();
    });
    connect(&workspace, &Workspace::labelsChanged, this, &GalleryModel::followLabels);
    connect(&workspace.pool(), &Pool::changed, this, &GalleryModel::followPool);
    connect(&workspace.pool(), &Pool::skippedChanged, this, &GalleryModel::redraw);
    connect(&workspace.auditor(), &Auditor::changed, this, [this] {
        refill(m_view == View::Audit || isQueue(m_view) ? Refill::Whole : Refill::Counts);
    });
    connect(explorer, &Explorer::catalogChanged, this, [this] { refill(Refill::Below); });
    connect(explorer, &Explorer::datesChanged, this, [this] { refill(Refill::Whole); });
    connect(runs, &Runs::shownChanged, this, &GalleryModel::followRun);
    connect(&workspace.retrainer(), &Retrainer::staleChanged, this, &GalleryModel::askMore);
    connect(runs, &Runs::roundChanged, this,
            [this] { m_view == View::Round ? refill(Refill::Whole) : redraw(); });
    connect(runs, &Runs::thresholdChanged, this, [this] {
        const bool cut = m_view != View::Suggested || m_workspace->task() == Task::Drift;
        refill(isQueue(m_view) && cut ? Refill::Whole : Refill::Counts);
    });
}

void GalleryModel::followPool()
{
    // A queue is of a run's images, so it does not grow with a scan.
    const QStringList roots = m_workspace->pool().roots();
    refill(std::exchange(m_roots, roots) == roots && isQueue(m_view) && !m_choice.filter.date
               ? Refill::Counts
               : Refill::Whole);
}

void GalleryModel::followLabels()
{
    if (m_view == View::Prior) {
        refill(Refill::Below);
    } else if (m_view == View::Positives || m_view == View::Reference || m_choice.filter.label) {
        refill(Refill::Whole);
    } else {
        // A suggestion that was just labeled stays, so that nothing moves under the cursor.
        // The rest of a stack whose top was labeled is listed again further down.
        refill(m_cells.behind.isEmpty() ? Refill::Counts : Refill::Below);
    }
}

void GalleryModel::followRun()
{
    const Run* run = m_workspace->runs().shown();
    if (run == nullptr || run->id != 0) {
        setGroup(-1);
    } else {
        refill(isQueue(m_view) || m_choice.filter.score ? Refill::Below : Refill::Counts);
    }
    askMore();
}

void GalleryModel::askMore()
{
    const Run* run = m_workspace->runs().shown();
    const LabelBook& book = m_workspace->book();
    const auto answered = [&](const QString& path) { return book.labels().contains(path); };
    if (m_view != View::Cut || run == nullptr || !run->cut || run->cut->settled() ||
        m_workspace->retrainer().stale() || !std::ranges::all_of(m_asked, answered)) {
        return;
    }
    const auto first = static_cast<int>(m_asked.size());
    m_asked << cutQuestions(m_workspace->runs().ranking(), book.labels());
    refill(Refill::Whole);
    Q_EMIT asked(first);
}

int GalleryModel::toggleStack(int row)
{
    const QString path = paths().value(row);
    if (m_cells.behind.contains(path)) {
        m_opened.prepend(m_cells.imagesIn(row, 1));
        m_job.drop();
        take({m_cells.opened(row), m_hidden, true});
        return row;
    }
    for (const QStringList& stack : std::as_const(m_opened)) {
        const qsizetype first = row - stack.indexOf(path);
        if (stack.contains(path) && first >= 0 && paths().mid(first, stack.size()) == stack) {
            m_job.drop();
            take({m_cells.closed(first, stack.size()), m_hidden, true});
            return static_cast<int>(first);
        }
    }
    return row;
}

void GalleryModel::setList(List list)
{
    m_workspace->jobs().discard(std::exchange(m_list, std::move(list)));
}

Listing GalleryModel::listing() const
{
    return {m_workspace->snapshot(), m_choice, m_group,
            m_list.view == View::Similar ? m_list.paths : QStringList()};
}

void GalleryModel::setView(View view)
{
    const bool changed = std::exchange(m_view, view) != view;
    if (m_workspace->isLarge() && view == View::Similar) {
        const Listing now = listing();
        take(now.cellsOf(view, now.similar.mid(0, kAlikeAtOnce), {}, 0));
    } else if (m_workspace->isLarge() && changed && Listing::covers(view)) {
        // A key must not label another view's images as this one's.
        take({});
    }
    m_opened.clear();
    if (changed) {
        m_asked.clear();
    }
    setGroup(-1);
    askMore();
}

void GalleryModel::setChoice(const Choice& choice)
{
    m_choice = choice;
    startOver();
}

void GalleryModel::setGroup(qsizetype group)
{
    m_group = group;
    startOver();
}

void GalleryModel::startOver()
{
    m_job.drop();
    refill(Refill::Whole);
}

void GalleryModel::setChange(Change change)
{
    m_change = change;
    startOver();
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

QStringList GalleryModel::ownImages() const
{
    const auto catalog = m_workspace->explorer().wholeCatalog();
    QStringList paths;
    switch (m_view) {
    case View::Positives:
        return m_workspace->book().picks();
    case View::Cut:
        return m_asked;
    case View::Prior:
        return catalog
                   ? sampleImages(catalog->randomOrder, m_workspace->book().marks(), kSampleAhead)
                   : paths;
    case View::Audit:
        return m_workspace->auditor().checks();
    case View::Round:
        for (const qsizetype i : changedIn(m_workspace->runs().round(), m_change)) {
            paths << m_workspace->runs().shown()->images[i].path;
        }
        return paths;
    default:
        return m_view == m_list.view ? m_list.paths : paths;
    }
}

qsizetype GalleryModel::countOf(View view) const
{
    if (view == m_view && m_rows > 0) {
        return m_cells.imageCount();
    }
    if (view == View::All && m_choice.filter == Filter()) {
        return m_workspace->pool().imageCount();
    }
    return m_workspace->isLarge() && Listing::covers(view) ? m_counts.value(view)
                                                           : listing().countOf(view);
}

void GalleryModel::refill(Refill what)
{
    if (m_choice.filter.date && what != Refill::Counts) {
        m_workspace->explorer().wantDates();
    }
    const bool covered = Listing::covers(m_view);
    if (what == Refill::Counts) {
        redraw();
    } else if (!m_workspace->isLarge() || !covered) {
        m_job.drop();
        const Listing now = listing();
        take(now.cellsOf(m_view, covered ? now.imagesOf(m_view) : ownImages(), m_cells,
                         what == Refill::Below ? m_rowsInUse() : 0));
        what = m_wanted = Refill::Counts;
    }
    m_wanted = m_workspace->isLarge() ? std::max(m_wanted, what) : Refill::Nothing;
    refillInBackground();
    Q_EMIT recounted();
}

void GalleryModel::refillInBackground()
{
    if (m_job.active() || m_wanted == Refill::Nothing) {
        return;
    }
    const Refill what = std::exchange(m_wanted, Refill::Nothing);
    QList<View> counted;
    if (m_workspace->task() == Task::Drift) {
        counted = {View::Reference, View::Suggested};
    }
    if (m_choice.filter != Filter()) {
        counted << View::All;
    }
    if (what == Refill::Counts && counted.isEmpty()) {
        return;
    }
    const int staying =
        what == Refill::Below ? m_rowsInUse() + std::exchange(m_leeway, 0) + kLeeway : 0;
    m_job.start<Refilled>(
        [now = listing(), view = m_view, old = m_cells, what, staying, counted](const Job& job) {
            Refilled done;
            if (what != Refill::Counts) {
                done.listed = now.cellsOf(view, now.imagesOf(view), old, staying);
            }
            for (const View other : counted) {
                done.counts[other] = job.stop.stop_requested() ? 0 : now.countOf(other);
            }
            return done;
        },
        [this, staying, before = m_rowsInUse()](const Result<Refilled>& done) {
            m_counts = done.value_or(Refilled()).counts;
            if (staying > 0 && m_rowsInUse() > staying) {
                m_wanted = std::max(m_wanted, Refill::Below);
                m_leeway = 2 * (m_rowsInUse() - before);
            } else if (done && done->listed) {
                take(*done->listed);
            }
            refillInBackground();
            Q_EMIT recounted();
        });
}

void GalleryModel::take(Listed listed)
{
    m_hidden = listed.hidden;
    if (listed.keepsPlaces) {
        replaceInPlace(std::move(listed.cells));
    } else {
        beginResetModel();
        m_workspace->jobs().discard(std::exchange(m_cells, std::move(listed.cells)));
        m_rows = static_cast<int>(paths().size());
        endResetModel();
    }
    Q_EMIT refilled();
}

void GalleryModel::replaceInPlace(Cells cells)
{
    const auto rows = static_cast<int>(cells.paths.size());
    if (rows < m_rows) {
        beginRemoveRows({}, rows, m_rows - 1);
        m_rows = rows;
        endRemoveRows();
    }
    m_workspace->jobs().discard(std::exchange(m_cells, std::move(cells)));
    if (rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    }
    redraw();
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
        const RunImage& image = runs.shown()->images[runs.imageAt(item.rank)];
        item.group = image.group;
        item.pValue = image.pValue;
    }
    return item;
}

int GalleryModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_rows;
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
            parts << u"with %1 more in its stack"_s.arg(countText(image.behind.size()));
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
